"""What a frame of the page costs in Chromium with the whole level in view: with long routes, against a short one."""

import subprocess
from collections.abc import Iterator
from importlib.util import find_spec

import keyturn
from benchmarks.harness import BUILD, COMMAND, Row, duration, find_chromium

SHORT_SEED, LONG_SEEDS = 3, (4, 1)
MOST_RATIO = 2
# The median seconds of a step and its frame, from the middle of the route. Reading a pixel makes the browser finish.
FRAME_COST = """(frames) => {
  const { map, watched: game, trail } = app;
  app.view.zoom(0);
  app.jump(Math.max((app.route.length - frames) >> 1, 0));
  const times = Array.from({ length: frames }, () => {
    const started = performance.now();
    app.jump(app.moves + 1);
    map.draw(app.paints, game, { walker: 0, motion: null, trail, isWatching: true });
    map.pen.getImageData(0, 0, 1, 1);
    return performance.now() - started;
  });
  return times.sort((one, other) => one - other)[frames >> 1] / 1000;
}"""


def frames(side: int = 1000, count: int = 31) -> Iterator[Row]:
    what, chromium = f"page: a frame of {side}x{side}", find_chromium()
    if chromium is None or find_spec("playwright") is None:
        yield Row(what, "skipped: it needs Chromium and Playwright")
        return
    (short_moves, short), *others = _measure(chromium, side, count)
    for moves, seconds in others:
        measured = f"{seconds / short:.1f}x ({duration(seconds)} against {duration(short)})"
        is_met = seconds <= MOST_RATIO * short
        yield Row(f"{what}, {moves:,} moves against {short_moves:,}", measured, f"at most {MOST_RATIO}x", is_met)


def _measure(chromium: str, side: int, count: int) -> Iterator[tuple[int, float]]:
    """For each seed, the moves of its route and the seconds of a frame."""
    from playwright.sync_api import sync_playwright

    BUILD.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for seed in (SHORT_SEED, *LONG_SEEDS):
            command = [*COMMAND, "generate", "boj1194", "--size", f"{side}x{side}", "--seed", str(seed)]
            level = keyturn.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
            route, path = keyturn.solve(level).route or "", BUILD / f"page-{seed}.html"
            path.write_text(keyturn.to_html(level, route), encoding="utf-8")
            page = browser.new_page()
            page.goto(path.resolve().as_uri())
            yield len(route), page.evaluate(FRAME_COST, count)
            page.close()
