"""How closely the limits are kept, and how the cost grows with the level."""

import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import cache, partial

import keyturn
from benchmarks import crowds, families, standins
from benchmarks.harness import BUILD, COMMAND, Row, best_of, duration, require, solved

# The high-water mark of the process itself: a child's `ru_maxrss` starts at its parent's.
PEAK = """
import sys
from keyturn.cli import main
main(sys.argv[1:])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@cache
def _hard_levels() -> dict[str, str]:
    hall = families.level("hall", 1000, 1, 26).split()[2:]
    rooms = families.level("sparse", 1000, 3).split()[2:]
    return {
        "keys": families.level("scatter", 60, 1, 26),
        "large keys": families.level("scatter", 1000, 1, 26),
        "large maze": families.level("maze", 1000, 1, 26),
        "largest keys": "\n".join([*(row + "." * 4000 for row in hall), *["." * 5000] * 4000]),
        "rooms": families.level("sparse", 100, 8),
        "large rooms": "\n".join(rooms),
        "largest rooms": "\n".join([row * 5 for row in rooms] * 5),
        "mixed": standins.dungeon(1, 120, 35, fair=False).replace("spends = true", "spends = true, count = 3"),
    }


def _peak(text: str, *words: str) -> float:
    """In MiB."""
    done = subprocess.run([sys.executable, "-c", PEAK, "solve", saved(text), *words], capture_output=True, text=True)
    return int(done.stdout.split()[-1]) / 1024


def memory() -> Iterator[Row]:
    levels = {kind: text for kind, text in _hard_levels().items() if "largest" not in kind}
    over, kind = max(
        (_peak(text, "--memory-limit", str(limit), "--time-limit", "10") - limit, kind)
        for kind, text in levels.items()
        for limit in (16, 200)
    )
    yield Row("memory past `--memory-limit`, at worst", f"{over:.0f} MiB ({kind})", "45 MiB", over <= 45)


def punctuality() -> Iterator[Row]:
    overruns = []
    for kind, text in _hard_levels().items():
        level = keyturn.loads(text)
        for limit in (1, 3) if "largest" in kind else (0.01, 0.1, 0.5, 3):
            _, seconds = best_of(1, partial(keyturn.solve, level, time_limit=limit))
            overruns.append((seconds - limit, kind))
    over, kind = max(overruns)
    yield Row("time past `time_limit`, at worst", f"{duration(over)} ({kind})", "0.2 s", over <= 0.2)
    hard = ((kind, text) for kind, text in _hard_levels().items() if kind != "largest keys")
    wait, kind = max((_answer_to_ctrl_c(["solve", saved(text)]), kind) for kind, text in hard)
    yield Row("from Ctrl-C to the exit, at worst", f"{duration(wait)} ({kind})", "0.2 s", wait <= 0.2)


def saved(text: str) -> str:
    BUILD.mkdir(parents=True, exist_ok=True)
    (BUILD / "level").write_text(text, "utf-8")
    return str(BUILD / "level")


def _answer_to_ctrl_c(words: list[str], delay: float = 1.5) -> float:
    with subprocess.Popen(
        [*COMMAND, *words],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        time.sleep(delay)
        process.send_signal(signal.SIGINT)
        status, seconds = best_of(1, process.wait)
    return seconds if status == 130 else 0


def _crowded_levels() -> Iterator[tuple[str, str]]:
    for shape, (make, size) in crowds.SHAPES.items():
        for count in (size, 10 * size):
            yield f"{shape}, {count:,}", make(count)


def compiling() -> Iterator[Row]:
    def seconds(text: str) -> float:
        result, taken = solved(text, 3)
        require(result.moves == 1, "a level with its exit beside the start is not 1 move")
        return taken

    for shape in crowds.KINDS:
        make, size = crowds.SHAPES[shape]
        small, large = seconds(make(size)), seconds(make(10 * size))
        measured = f"{large / small:.1f} times the time ({duration(large)} against {duration(small)})"
        yield Row(f"{10 * size:,} {shape} against {size:,}", measured, "20", large <= 20 * small)


def _command_seconds(words: list[str]) -> float:
    done, seconds = best_of(1, partial(subprocess.run, [*COMMAND, *words], capture_output=True))
    require(done.returncode in (0, 1, 3), f"keyturn {' '.join(words)} ends with status {done.returncode}")
    return seconds


def phases() -> Iterator[Row]:
    """Each command's own start-up is left out, since no limit can cover it."""
    page, picture = (["show", "--force", "-o", str(BUILD / name)] for name in ("level.html", "level.svg"))
    commands = [["solve"], ["check"], ["check", "--json"], ["show"], page, picture]
    start_ups = [min(_command_seconds([*words, saved("01")]) for _ in range(3)) for words in commands]
    in_python, in_commands, waits = [], [], []
    for shape, text in _crowded_levels():
        path, level = saved(text), keyturn.loads(text)
        for limit in (1, 3):
            for ask in (keyturn.solve, keyturn.check):
                _, seconds = best_of(1, partial(ask, level, time_limit=limit))
                in_python.append((seconds - limit, f"{ask.__name__}, {shape}"))
            for words, start_up in zip(commands, start_ups, strict=True):
                seconds = _command_seconds([*words, path, "--time-limit", str(limit)]) - start_up
                in_commands.append((seconds - limit, f"{words[0]}, {shape}"))
        for words in (["solve", path], ["check", path, path], ["verify", path, "R"], [*page, path]):
            waits += [(_answer_to_ctrl_c(words, delay), f"{words[0]}, {shape}") for delay in (0.5, 2)]
    for what, figures in (
        ("time past `time_limit`", in_python),
        ("time past `--time-limit`", in_commands),
        ("from Ctrl-C to the exit", waits),
    ):
        seconds, where = max(figures)
        yield Row(f"crowded levels: {what}, at worst", f"{duration(seconds)} ({where})", "0.3 s", seconds <= 0.3)


def growth() -> Iterator[Row]:
    bare = _peak("01")
    for family in ("hall", "maze"):
        small, large = ([families.level(family, size, seed) for seed in (1, 2)] for size in (632, 2000))
        results = [[solved(text, 7) for text in texts] for texts in (small, large)]
        require(
            all(result.status == "optimal" for some in results for result, _ in some), "a growth level is unsolvable"
        )
        slower = sum(seconds for _, seconds in results[1]) / sum(seconds for _, seconds in results[0])
        larger = (_peak(large[0]) - bare) / (_peak(small[0]) - bare)
        measured = f"{slower:.1f} times the time, {larger:.1f} times the memory"
        yield Row(f"ten times the cells, `{family}`", measured, "14 and 12", slower <= 14 and larger <= 12)
