"""Builds by real tools. A patched build must print what a true rebuild prints."""

import json
import os
import subprocess
from functools import cache

import pytest

from carom.errors import CaromError
from carom_games.patches import CannotSpell
from carom_games.runtimes.browser.builds.build import map_address, read_build
from carom_games.runtimes.browser.builds.patching import patch_build
from carom_games.runtimes.browser.builds.staleness import find_stale
from carom_games.runtimes.browser.syntax.trees import Source, field, text_of, walk

MODULES = {
    "sizes.ts": "export const WIDTH: number = 320;\n",
    "config.ts": """\ufeff/* Größe 🏓 */ export const LIMITS = { top: 4, speed: 9 };\r
export enum Side { Left, Right = 5, Top }\r
export const enum Mode { Calm = 1, Wild }\r
export let bounces = 0;\r
export class Body { static made = 0; }\r
export function countBounce(): void { bounces += 1; }\r
export function clamp(value: number, low: number, high: number): number {\r
  return Math.max(low, Math.min(high, value));\r
}\r
""",
    "ball.ts": """\
import { Body, LIMITS, Side, Mode, clamp, countBounce as counted } from "./config";
import { WIDTH } from "./sizes";
export interface Brick { x: number; alive: boolean }
const RADIUS = 3;
let drag = 1
function touches(ball: Ball, brick: Brick, slack: number): boolean {
  const gap = Math.abs(ball.x - brick.x);
  return gap < RADIUS * 2 && gap !== 1;
}
export default class Ball extends Body {
  side: Side = Side.Left;
  constructor(public x: number, private vx: number) { super(); console.log("new", x); }
  move(bricks: Brick[], step = 1): void {
    const before = this.x
    this.x += this.vx * step * drag
    if (this.x > WIDTH - RADIUS || this.x < 0) {
      this.vx = -this.vx;
      this.side = this.x < 0 ? Side.Left : Side.Right;
      counted();
    }
    bricks.forEach((brick) => {
      if (brick.alive && touches(this, brick, step)) {
        brick.alive = false;
        this.vx = clamp(-this.vx * Mode.Wild, -LIMITS.speed, LIMITS.speed);
      }
    });
    for (const brick of bricks) { const { x } = brick; if (x < before) console.log({ x, before }); }
  }
}
""",
    "main.ts": """import Ball, { type Brick } from "./ball";
import * as config from "./config";
const ball = new Ball(10, 7);
const bricks: Brick[] = [200, 40, 90].map((x) => ({ x, alive: true }));
function update(frame: number) {
  const speed = frame % 2 + 1;
  ball.move(bricks, speed);
  if (frame % 9 === 0) console.log("é🏓", speed, ball.side, config.bounces);
}
function loop() {
  for (let frame = 0; frame < 99; frame++) { update(frame); console.log(ball.x); }
}
console.log("start");
[0].forEach(loop);
""",
}
NAMESPACES = {
    "court.ts": """namespace Squash {
  export const Court = { Width: 42 };
  export class Thing { size = 2; grow(): void { this.size++; } }
}
""",
    "main.ts": """namespace Squash {
  class Rally extends Thing {
    x = 1;
    constructor(private pace: number) { super(); [1].forEach(() => this.grow()); }
    update(): void { this.x = (this.x + this.pace) % Court.Width; console.log(this.x, this.size); }
  }
  const rally = new Rally(5);
  for (let i = 0; i < 20; i++) rally.update();
}
""",
}
PRIVATE = {
    "main.ts": """class Ball { #vx = 2; #x = 0; move() { this.#x += this.#vx; return this.#x; } }
const ball = new Ball();
console.log(ball.move(), ball.move());
export {};
"""
}
MINIFIERS = ("esbuild-min", "terser", "vite")
GAMES = {
    "modules": (MODULES, ("tsc-es5", "tsc-es2019", "esbuild", "vite-dev", *MINIFIERS)),
    "namespaces": (NAMESPACES, ("outfile-es5", "outfile-es2019", "outfile-terser")),
    "scripts": (NAMESPACES, ("tsc-es2019",)),
    "private": (PRIVATE, ("esbuild", *MINIFIERS)),
}
SORTED = """const t = bricks.slice(), e = (b: (typeof t)[number]) => Math.abs(b.x - this.x!);
    t.sort((a, b) => e(a) - e(b) as number);
    console.log(t[0].x, { RADIUS }, Side.Top, Body.made, <number>WIDTH.toFixed(1).length)
    t.forEach("""
# The game, the file, the old text, the new text, and the tools for which a refusal will do.
PATCHES = {
    "test": ("modules", "ball.ts", "this.x < 0) {", "this.x < 30 && this.vx < 0) {", ()),
    "callback": ("modules", "ball.ts", "alive = false;", "alive = false; this.x -= before;", ()),
    "sorted copy": ("modules", "ball.ts", "bricks.forEach(", SORTED, ()),
    "inlined": ("modules", "config.ts", "min(high, value)", "min(high + 2, value)", ()),
    "dropped argument": ("modules", "ball.ts", "RADIUS * 2", "RADIUS * 6 * slack", ()),
    "loop": (
        "modules",
        "main.ts",
        "ball.move(bricks, speed);",
        "// Halves.\n  for (let i = 0; i < 2; i++) {\n    ball.move(bricks, speed / 2);\n  }",
        (),
    ),
    "moved": ("modules", "main.ts", "frame < 99", "frame < 50 + config.bounces % 5", ()),
    "constructor": ("modules", "ball.ts", '"new", x);', '"new", x); this.x += vx * RADIUS;', ()),
    "new variable": (
        "modules",
        "main.ts",
        "function update(frame: number) {",
        "let calls = 0;\nconst STEP = 2;\nfunction update(frame: number) { frame += calls += STEP;",
        (),
    ),
    "outer statement": ("modules", "main.ts", '"start");', '"start"); ball.x = 50;', MINIFIERS),
    "constant": ("modules", "ball.ts", "RADIUS = 3", "RADIUS = 9", MINIFIERS),
    "first write": ("modules", "ball.ts", "counted();", "counted(); drag = 2;", MINIFIERS),
    "enum": ("modules", "config.ts", "Calm = 1", "Calm = -2", GAMES["modules"][1]),
    "unlisted file": ("modules", "sizes.ts", "320", "90", GAMES["modules"][1]),
    "method": ("namespaces", "main.ts", "% Court.Width;", "% (Court.Width - 9);", ()),
    "subclass": ("namespaces", "main.ts", "super();", "super(); this.x = pace + Court.Width;", ()),
    "field": ("private", "main.ts", "move() {", "pace = 3; move() { this.#x += this.pace;", ()),
    "private": ("private", "main.ts", "+= this.#vx;", "+= this.#vx; this.#vx++;", ()),
}
BUILDER = r"""
const [tools, jobs] = [process.argv[1], JSON.parse(process.argv[2])];
const fs = require("fs"), path = require("path"), url = require("url");
const load = require("module").createRequire(path.join(tools, "_"));
const ts = load("typescript"), esbuild = load("esbuild"), terser = load("terser");
const write = (file, code, map) => {
  fs.writeFileSync(file, code);
  fs.writeFileSync(file + ".map", typeof map === "string" ? map : JSON.stringify(map));
};
const tsc = (files, options) =>
  ts.createProgram(files, { sourceMap: true, noLib: true, types: [], ...options }).emit();
const shrink = async (file) => {
  const sourceMap = { content: fs.readFileSync(file + ".map", "utf8"), includeSources: true };
  const done = await terser.minify(fs.readFileSync(file, "utf8"), { toplevel: true, sourceMap });
  write(file, done.code, done.map);
};
(async () => {
  const vite = await import(url.pathToFileURL(load.resolve("vite")));
  for (const [root, tool] of jobs) {
    const src = path.join(root, "src"), outDir = path.join(root, tool);
    const files = fs.readdirSync(src).sort().map((name) => path.join(src, name));
    const main = path.join(src, "main.ts"), outFile = path.join(outDir, "main.js");
    const target = ts.ScriptTarget[tool.endsWith("es5") ? "ES5" : "ES2019"];
    const common = { root, configFile: false, logLevel: "error" };
    fs.mkdirSync(outDir);
    if (tool.startsWith("tsc")) tsc(files, { outDir, target, module: ts.ModuleKind.CommonJS });
    else if (tool.startsWith("outfile")) tsc(files, { outFile, target });
    else if (tool === "vite") {
      const rollupOptions = { input: main, output: { entryFileNames: "main.js" } };
      await vite.build({ ...common, build: { outDir, sourcemap: true, rollupOptions } });
    } else if (tool === "vite-dev") {
      const options = { middlewareMode: true, ws: false, watch: null };
      const server = await vite.createServer({ ...common, server: options });
      for (const name of files.map((file) => path.basename(file, ".ts"))) {
        const { code, map } = await server.transformRequest(`/src/${name}.ts`);
        const near = code.replace(/"\/src\/(\w+)\.ts"/g, '"./$1.js"');
        write(path.join(outDir, name + ".js"), near, { ...map, sourceRoot: "../src" });
      }
      await server.close();
    } else {
      const format = tool === "terser" ? "esm" : "iife", minify = tool === "esbuild-min";
      const options = { bundle: true, sourcemap: true, charset: "utf8", format, minify };
      await esbuild.build({ entryPoints: [main], outfile: outFile, ...options });
    }
    if (tool.endsWith("terser")) await shrink(outFile);
  }
})();
"""
RUNNER = r"""
(async () => {
  const printed = [], url = require("url");
  for (const file of JSON.parse(process.argv[1])) {
    const lines = [];
    console.log = (...values) => lines.push(JSON.stringify(values));
    await import(url.pathToFileURL(file)).catch((error) => lines.push(String(error)));
    printed.push(lines);
  }
  process.stdout.write(JSON.stringify(printed));
})();
"""


def node(script, *arguments):
    command = ["node", "-e", script, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout


def printed_by(*folders):
    for folder in folders:
        kind = "module" if folder.name.startswith("vite") else "commonjs"
        (folder / "package.json").write_text(json.dumps({"type": kind}))
    return json.loads(node(RUNNER, json.dumps([str(folder / "main.js") for folder in folders])))


def source_at(file, old="", new=""):
    text = file.read_bytes().decode("utf-8-sig")
    assert old in text
    return Source(str(file.resolve()), text.replace(old, new, 1).encode())


def load(script, changed=None, has_content=True):
    fields = json.loads(script.with_suffix(".js.map").read_bytes())
    if not has_content:
        fields.pop("sourcesContent", None)

    def find_source(entry):
        file = (script.parent / entry).resolve()
        if changed and changed.file == str(file):
            return changed
        return source_at(file) if file.is_file() else None

    return read_build(script.read_bytes(), json.dumps(fields).encode(), find_source)


@pytest.fixture(scope="module")
def built(tmp_path_factory, node_tools):
    """A folder for each game and each patch of it, with a build by each tool."""
    top, jobs = tmp_path_factory.mktemp("builds"), []
    for name, (game, file, old, new, _) in {
        **{game: (game, "", "", "", ()) for game in GAMES},
        **{f"after {name}": patch for name, patch in PATCHES.items()},
    }.items():
        (top / name / "src").mkdir(parents=True)
        for own, text in GAMES[game][0].items():
            patched = text.replace(old, new, 1) if own == file else text
            (top / name / "src" / own).write_bytes(patched.encode())
        jobs += [(str(top / name), tool) for tool in GAMES[game][1]]
    node(BUILDER, str(node_tools), json.dumps(jobs))
    return top


@cache
def build_of(top, tool, name, game="modules"):
    script = top / game / tool / f"{name}.js"
    return load(script if script.exists() else script.with_stem("main"))


def stop_at(build, file, marker):
    """Give the source, its node that starts with `marker`, and the generated scope there."""
    source = next(source for source in build.sources if source.file.endswith(file))
    start = source.data.index(marker.encode())
    inside = range(start, start + len(marker.encode()))
    places = ((tree, build.locate(tree.start_byte)) for tree in walk(build.root))
    tree = next(
        tree
        for tree, place in places
        if place and place[0] is source and place[1] in inside and not tree.child_count
    )
    near = source.root.descendant_for_byte_range(start, start + 1)
    return source, near, build.scopes.around(tree)


each_tool = pytest.mark.parametrize("tool", GAMES["modules"][1])


@each_tool
def test_places_and_names_are_the_authors_past_wide_characters(built, tool):
    # Vite leaves nothing of the line with the byte order mark.
    for file, word in [("main", "side"), *[("config", "9")] * (tool != "vite")]:
        build = build_of(built, tool, file)
        places = [build.locate(t.start_byte) for t in walk(build.root) if text_of(t) == word]
        found = [s.data[at:] for s, at in filter(None, places) if s.file.endswith(f"{file}.ts")]
        assert any(text.startswith(word.encode()) for text in found)
    build = build_of(built, tool, "ball")
    source, near, at = stop_at(build, "ball.ts", "brick.alive = false")
    names = build.visible_names(source, near, at)
    assert build.name_of(at.find(names["brick"])) == "brick"
    # Terser gives its name to a variable of the inlined `clamp`.
    assert ("before" in names) == (tool != "terser")
    assert not {"gap", "frame", "slack"} & names.keys()
    assert build.this_at(near, at) == ("_this" if tool == "tsc-es5" else "this")


@pytest.mark.parametrize(
    ("game", "tool", "file", "marker", "spelled"),
    [
        ("modules", "tsc-es5", "ball", "LIMITS.speed)", "config_1.LIMITS"),
        ("modules", "vite-dev", "ball", "counted();", "counted"),
        ("modules", "terser", "ball", "WIDTH - RADIUS ||", "320"),
        ("modules", "vite", "ball", "WIDTH - RADIUS ||", "320"),
        ("modules", "terser", "ball", "LIMITS.speed)", None),
        ("modules", "esbuild-min", "ball", "Math.abs", "Math"),
        ("namespaces", "outfile-es2019", "main", "Court.Width", "Squash.Court"),
        ("scripts", "tsc-es2019", "main", "Court.Width", "Squash.Court"),
    ],
)
def test_a_name_is_translated(built, game, tool, file, marker, spelled):
    build = build_of(built, tool, file, game)
    assert build.translate(*stop_at(build, f"{file}.ts", marker)) == spelled


def test_a_compilers_own_variables_have_no_name(built):
    build = build_of(built, "tsc-es5", "ball")
    bindings = [b for scope in build.scopes.by_tree.values() for b in scope.bindings.values()]
    nameless = {binding.name for binding in bindings if not build.name_of(binding)}
    assert nameless >= {"config_1", "__extends", "_super", "_this", "_i", "bricks_1"}
    assert not nameless & {"Ball", "brick", "x", "RADIUS"}
    assert not build.has_authors_code(0, len('"use strict";'))
    assert build.has_authors_code(0, len(build.code))


def test_a_variable_hidden_by_the_minifier_is_not_reached(built):
    build = build_of(built, "esbuild-min", "ball")
    source, near, at = stop_at(build, "ball.ts", "gap !== 1")
    for name, spelled in build.visible_names(source, near, at).items():
        if spelled.isidentifier():
            assert build.name_of(at.find(spelled)) == name.replace("counted", "countBounce")


@pytest.mark.parametrize("tool", MINIFIERS)
def test_private_names_go_both_ways(built, tool):
    build = build_of(built, tool, "main", "private")
    source = build.sources[0]
    ours, theirs = (
        [
            field(t, "property")
            for t in walk(root)
            if t.type == "member_expression" and "#" in text_of(t)
        ]
        for root in (build.root, source.root)
    )
    assert [build.private_name_of(name) for name in ours] == ["#x", "#vx", "#x"]
    assert [build.private_name(source, name) for name in theirs] == [text_of(t) for t in ours]


@pytest.mark.parametrize("name", PATCHES)
def test_a_patched_build_prints_what_a_rebuild_does(built, name, tmp_path):
    game, file, old, new, may_refuse = PATCHES[name]
    changed, tried = source_at(built / game / "src" / file, old, new), []
    for tool in GAMES[game][1]:
        (tmp_path / tool).mkdir()
        try:
            for script in (built / game / tool).glob("*.js"):
                patched = patch_build(
                    build_of(built, tool, script.stem, game), {changed.file: changed}
                )
                (tmp_path / tool / script.name).write_bytes(patched.code)
                assert find_stale(patched, None) is None
        except CannotSpell as refusal:
            assert tool in may_refuse, f"{tool}: {refusal}"  # noqa: PT017
        else:
            tried.append(tool)
    tools = GAMES[game][1]
    rebuilt = (built / f"after {name}" / tool for tool in tools)
    before, *printed = printed_by(built / game / tools[0], *rebuilt, *(tmp_path / t for t in tried))
    wanted = dict(zip(tools, printed, strict=False))
    assert before != wanted[tools[0]]
    assert dict(zip(tried, printed[len(tools) :], strict=True)) == {t: wanted[t] for t in tried}


@each_tool
def test_a_patched_build_has_the_new_lines_and_names(built, tool):
    changed = source_at(built / "modules/src/ball.ts", "bricks.forEach(", SORTED)
    build = patch_build(build_of(built, tool, "ball"), {changed.file: changed})
    for marker, name in (("t[0].x", "e"), ("brick.alive = false", "before"), ("gap !== 1", "gap")):
        source, near, at = stop_at(build, "ball.ts", marker)
        assert source is changed
        assert build.name_of(at.find(build.visible_names(source, near, at)[name])) == name


@each_tool
def test_comments_and_types_only_shift_the_mapping(built, tool):
    old = build_of(built, tool, "ball")
    changed = source_at(built / "modules/src/ball.ts", "const before =", "// É\nconst before: 1 =")
    build = patch_build(old, {changed.file: changed})
    assert build.code == old.code
    source, offset = build.locate(build.code.rindex(b"forEach", 0, build.code.index(b".alive")))
    assert source is changed
    assert source.data[offset:].startswith(b"forEach")


@each_tool
@pytest.mark.parametrize("has_content", [True, False])
def test_a_build_is_stale_once_its_source_changes(built, tool, has_content):
    scripts = sorted((built / "modules" / tool).glob("*.js"))
    assert not any(find_stale(load(s, None, has_content), s.stat().st_mtime) for s in scripts)
    edits = [
        ("const gap", "\nconst gap"),
        ("this.x < 0) {", "this.x < 5) {"),
        ("ball.x", "ball.vx"),
    ]
    if has_content or tool not in MINIFIERS:
        edits += [("WIDTH - R", "WIDTH + R"), ("x += ", "x -= "), ("counted();", "counted(); f();")]
    for old, new in edits:
        changed = source_at(built / "modules/src/ball.ts", old, new)
        assert find_stale(load(scripts[0], changed, has_content), None) == changed.file, new


def test_times_count_only_where_there_is_no_text_to_compare(built):
    ball, sizes = (built / "modules/src" / name for name in ("ball.ts", "sizes.ts"))
    saved = os.path.getmtime(ball)
    assert find_stale(build_of(built, "tsc-es2019", "ball"), saved - 1) is None
    assert find_stale(build_of(built, "tsc-es2019", "ball"), saved - 9) == str(ball.resolve())
    assert find_stale(build_of(built, "vite-dev", "ball"), saved - 9) is None
    assert find_stale(build_of(built, "vite", "ball"), saved - 9) == str(sizes.resolve())
    windows = Source(str(ball.resolve()), ball.read_bytes().replace(b"\n", b"\r\n"))
    assert find_stale(load(built / "modules/vite/main.js", windows), None) is None


def test_the_last_map_address_counts():
    code = b"//# sourceMappingURL=a.map\n//# sourceMappingURL=b.map\r\nf('//# sourceMappingURL=c')"
    assert map_address(code) == "b.map"
    assert map_address(b"f()") == ""


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sections": []}, "index"),
        ({"version": 2}, "version 2"),
        ({"sources": [1]}, "not names of files"),
        ({"mappings": None}, 'no "mappings"'),
        ({"mappings": "AA"}, "broken segment"),
        ({"mappings": "AA?A"}, "'[?]'"),
        ({"mappings": "ACAA"}, "source 1"),
    ],
)
def test_a_broken_map_is_refused_with_its_cause(fields, cause):
    source_map = json.dumps({"version": 3, "sources": ["a.ts"], "mappings": "", **fields})
    with pytest.raises(CaromError, match=cause):
        read_build(b"f()", source_map.encode(), lambda _: None)
