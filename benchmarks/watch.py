"""How soon after a save `keyturn watch` has the new verdict on the screen, in a project of small levels."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import keyturn
from benchmarks.harness import COMMAND, HERE, Row, duration, find_chromium

MOST_SECONDS = 0.3
EXAMPLES = "crypt.toml", "storeroom.toml", "rink.toml", "bridge.toml", "vault.in"
# Resolves to the time of the first frame in which the top of the list has those words.
SHOWN = """(words) => {
  window.shown = new Promise((resolve) => {
    const isShown = () => byId("latest").textContent.includes(words);
    const look = () => (isShown() ? resolve(Date.now() / 1000) : requestAnimationFrame(look));
    look();
  });
}"""


def saves(levels: int = 200, count: int = 20) -> Iterator[Row]:
    what, chromium = f"watch, {levels} levels", find_chromium()
    if chromium is None or find_spec("playwright") is None:
        yield Row(what, "skipped: it needs Chromium and Playwright")
        return
    with TemporaryDirectory() as folder:
        for number in range(levels):
            name = EXAMPLES[number % len(EXAMPLES)]
            shutil.copy(HERE.parent / "examples" / name, Path(folder, f"{number:03}-{name}"))
        first, *times = _measure(chromium, Path(folder), levels, count)
    yield Row(f"{what}: from the start to the last verdict", duration(first))
    measured = f"median {duration(statistics.median(times))}, slowest {duration(max(times))}"
    yield Row(f"{what}: from a save to the screen", measured, f"{MOST_SECONDS} s", max(times) <= MOST_SECONDS)


def _measure(chromium: str, folder: Path, levels: int, count: int) -> Iterator[float]:
    """Each save opens another wall of a copy of the crypt."""
    from playwright.sync_api import sync_playwright

    started, command = time.time(), [*COMMAND, "watch", "--json", "--no-browser", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch, sync_playwright() as driver:
        try:
            address, *_ = (watch.stdout.readline() for _ in range(levels + 1))
            yield time.time() - started
            page = driver.chromium.launch(executable_path=chromium, args=["--disable-gpu"]).new_page()
            page.goto(address)
            for number, path in enumerate(sorted(folder.glob("*crypt.toml"))[:count]):
                before, _, after = path.read_text().rpartition("#" * (number % 5 + 2))
                text = before + "." + "#" * (number % 5 + 1) + after
                report = keyturn.check(keyturn.loads(text))
                page.evaluate(SHOWN, f"{path.name} {'PASS' if report.ok else 'FAIL'} {report.moves} moves")
                time.sleep(1)
                saved = time.time()
                path.write_text(text)
                yield page.evaluate("window.shown") - saved
        finally:
            watch.terminate()
