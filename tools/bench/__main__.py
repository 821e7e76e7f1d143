import compileall
import sys

from tools.bench import browser, core, page, watching, window
from tools.screen import virtual_screen

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        core.simulate,
        core.judge,
        core.sweep,
        core.importing,
        core.recording,
        watching.watching,
        watching.dragging,
        watching.fixing,
        watching.heavy_games,
        watching.game_memory,
        browser.browser_games,
        window.frames,
        window.launch,
        window.idle,
        window.export,
        window.hunt,
        window.fault_map,
        page.page,
    )
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"unknown benchmark {unknown.pop()!r}; choose from {', '.join(BENCHMARKS)}")
    for folder in ("core", "visualizer"):
        compileall.compile_dir(folder, quiet=1)  # as an install does
    print("| Work | Takes | Beside | Takes | Ratio | Target, at most |\n|---|---|---|---|---|---|")
    with virtual_screen():
        for name in sys.argv[1:] or BENCHMARKS:
            for row in BENCHMARKS[name]():
                print(row, flush=True)
