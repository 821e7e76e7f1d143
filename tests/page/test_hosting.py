"""`carom runtime`, and pages that load Python from an author's own server."""

import gzip
import hashlib
import json
import shutil
import site
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from carom_visualizer.page import runtime_copy
from carom_visualizer.page.runtime_copy import CHECKSUMS, LOCK, WHEELS
from helpers import ROOT
from pages import drag, pairs, words
from tools.browser import RUNTIME, serving

UPLOADED = {"pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", LOCK}
"""With two wheels, what the folders that authors already host hold. A page may need no other."""


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def dragged(visit, page):
    figure = visit(page).locator(".carom")
    drag(figure, "ball 0", (20, 0))
    return figure


def test_from_an_installed_wheel_one_command_gathers_all_that_a_page_loads(need, visit):
    need(shutil.which("npm"), "npm is not installed")

    def run(*words):
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "clean")
    scripts = Path("clean", "Scripts" if sys.platform == "win32" else "bin").absolute()
    run(scripts / "pip", "install", "--no-deps", "--no-index", *Path("dist").iterdir())
    # It borrows the libraries. The .pth file among them, which names the checkout, is not read.
    own = next(Path("clean").glob("**/site-packages")).absolute()
    (own / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    assert str(ROOT / "visualizer") not in run(scripts / "python", "-m", "site")

    assert "--runtime our%20python/" in run(scripts / "carom", "runtime", "public/our python")
    run(scripts / "carom", "shot", "corner", "-o", "public/a.html", "--runtime", "our%20python/")
    figure = dragged(visit, "public/a.html")
    assert (words(figure, "failure"), pairs(figure)[0].x > 52) == ("", True)
    loaded = {Path(path).name for path in visit.asked} - {"a.html"}
    assert loaded == set(contents("public/our python"))
    assert {name for name in loaded if not name.endswith(".whl")} == UPLOADED


def test_a_page_opened_as_a_file_loads_python_from_a_site_that_allows_it(cli, visit):
    with serving(Path(), {"Access-Control-Allow-Origin": "*"}) as (address, _):
        cli("shot", "corner", "-o", "a.html", "--runtime", f"{address}/runtime/")
        assert pairs(dragged(visit, Path("a.html").absolute().as_uri()))[0].x > 52


def test_the_tests_server_names_no_type_and_lets_no_browser_guess(visit):
    """So every page test is also one of such a server."""
    Path("a.html").touch()
    tab = visit("a.html")
    for name in contents(RUNTIME).keys() - {LOCK, "python_stdlib.zip"}:
        headers = tab.request.head(tab.url.replace("a.html", f"runtime/{name}")).headers
        assert headers["content-type"] == "application/octet-stream"
        assert headers["x-content-type-options"] == "nosniff"


def test_a_server_that_answers_with_its_home_page_is_named_at_once(cli, visit):
    shutil.copytree(RUNTIME, "own")
    Path("own/pyodide.asm.mjs").write_text("<!doctype html><title>Home</title>")
    cli("shot", "corner", "-o", "a.html", "--runtime", "own")
    assert "own/pyodide.asm.mjs could not be run" in words(dragged(visit, "a.html"), "failure")


@pytest.fixture
def public(pyodide, monkeypatch):
    """A folder on loopback that stands for the public address, on a computer with no npm.

    Its wheels are stand-ins, so its list of packages has other checksums than the real one.
    """
    folder = Path(shutil.copytree(pyodide, "public"))
    lock = json.loads((folder / LOCK).read_bytes())
    for name in WHEELS:
        (folder / lock["packages"][name]["file_name"]).write_text(name)
        lock["packages"][name]["sha256"] = hashlib.sha256(name.encode()).hexdigest()
    (folder / LOCK).write_text(text := json.dumps(lock))
    monkeypatch.setattr(runtime_copy, "LOCK_CHECKSUM", hashlib.sha256(text.encode()).hexdigest())
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("no_proxy", "*")
    headers = {}
    with serving(folder, headers) as (address, asked):
        monkeypatch.setattr(runtime_copy, "PUBLIC_RUNTIME", f"{address}/")
        yield folder, asked, headers


@pytest.mark.parametrize("is_compressed", [False, True])
def test_with_no_npm_it_copies_the_public_address(cli, public, is_compressed):
    folder, _, headers = public
    wanted = {name: data for name, data in contents(folder).items() if name.endswith(".whl")}
    wanted |= {name: (folder / name).read_bytes() for name in CHECKSUMS}
    if is_compressed:
        headers["Content-Encoding"] = "gzip"
        for name, data in contents(folder).items():
            (folder / name).write_bytes(gzip.compress(data, 1))
    assert cli("runtime", "site/runtime")[::2] == (0, "")
    copy = contents("site/runtime")
    listed = json.loads(copy.pop(LOCK))["packages"]
    assert copy == wanted
    assert {one["file_name"] for one in listed.values()} == wanted.keys() - CHECKSUMS.keys()


@pytest.mark.parametrize("pattern", [LOCK, "*.wasm", "msgspec-*"])
@pytest.mark.parametrize("fault", ["changed", "missing"])
def test_a_bad_download_is_named_and_changes_nothing(cli, public, pattern, fault):
    (file,) = public[0].glob(pattern)
    file.write_text("Please log in") if fault == "changed" else file.unlink()
    Path("runtime").mkdir()
    Path("runtime/pyodide.mjs").write_text("older")
    status, _, err = cli("runtime", "runtime")
    cause = "came with the wrong checksum" if fault == "changed" else "could not be fetched"
    assert (status, f"{file.name} {cause}" in err) == (2, True)
    assert contents("runtime") == {"pyodide.mjs": b"older"}


def test_a_download_that_is_cut_says_so(cli, public):
    public[2]["Transfer-Encoding"] = "chunked"  # and no last chunk ever comes
    status, _, err = cli("runtime", "runtime")
    assert (status, f"{LOCK} could not be fetched: cut short" in err) == (2, True)


def test_offline_it_says_so(cli, public, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
        monkeypatch.setattr(runtime_copy, "PUBLIC_RUNTIME", address)
        status, _, err = cli("runtime", "runtime")
    assert (status, address in err, "refused" in err) == (2, True, True)
    assert err.endswith("Is this computer online?\n")


def test_where_npm_cannot_fetch_it_gives_npms_reason(cli, need, monkeypatch):
    need(shutil.which("npm"), "npm is not installed")
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(Path("empty").absolute()))
    status, _, err = cli("runtime", "runtime")
    assert (status, contents("runtime")) == (2, {})
    assert ("npm could not fetch Pyodide" in err, "ENOTCACHED" in err) == (True, True)


def test_a_whole_copy_needs_no_network_and_a_changed_one_is_mended(cli, public):
    cli("runtime", "runtime")
    whole, asked = contents("runtime"), public[1]
    asked.clear()
    assert (cli("runtime", "runtime")[0], asked) == (0, [])
    Path("runtime", LOCK).write_text('["mine"]')
    assert "may contain your work" in cli("runtime", "runtime")[2]
    assert contents("runtime") == whole | {"pyodide-lock_backup.json": b'["mine"]'}
    Path("runtime/python_stdlib.zip").unlink()
    assert cli("runtime", "runtime")[::2] == (0, "")
    assert contents("runtime").items() >= whole.items()


def test_a_file_is_refused_before_anything_is_fetched(cli, public):
    Path("runtime").write_text("mine")
    assert cli("runtime", "runtime")[::2] == (2, "carom: runtime: this is a file, not a folder\n")
    assert (Path("runtime").read_text(), public[1]) == ("mine", [])
