"""Join the agent's modules into the one script that a page runs first."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("agent")
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:const|function|class) (\w+))", re.MULTILINE)


def agent_code(job: bytes) -> str:
    """`job` is JSON. A page in a frame gets no agent."""
    return f"if (window === top) {{ window.$caromJob = {job.decode()};\n{_modules()}}}"


@cache
def _modules() -> str:
    """An import is a copy here, so no module may export a variable that it assigns again."""
    done: dict[str, str] = {}

    def add(name: str) -> None:
        text = (_FOLDER / f"{name}.js").read_text(encoding="utf-8")
        for other in (other for _, other in _IMPORT.findall(text) if other not in done):
            add(other)
        body = _EXPORT.sub("", _IMPORT.sub(r"const \1 = $\2;", text))
        exports = ", ".join(_EXPORT.findall(text))
        done[name] = (
            f'const ${name} = (() => {{ "use strict";\n{body}return {{{exports}}};\n}})();\n'
        )

    add("main")
    return "".join(done.values())
