import os
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import time
from itertools import islice
from threading import Event

import pytest
from solutions import MISTAKES, build
from test_generate import FORMATS, assert_legal, moves_of

from keyturn.generator.chance import Chance
from keyturn.generator.judges import JUDGES
from keyturn.generator.sketch import Sketch
from keyturn.generator.styles import style_names
from keyturn.stress import hunt, plan
from keyturn.stress.program import MOST_OUTPUT, Program, Run
from keyturn.stress.shrink import Shrinker
from keyturn.stress.trials import Trial

needs_compiler = pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
LEVEL = Sketch(JUDGES["boj1194"], 3, "0.1")


def unwatched(_):
    pass


def shell(script, seconds=20):
    return Program(["sh", "-c", script], seconds)


def is_gone(pid):
    for _ in range(500):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
        if not state or state.startswith("Z"):
            return True
        time.sleep(0.01)
    return False


class Pretend:
    """Stands in for a program: `behave` maps a level's text to a run."""

    def __init__(self, behave):
        self.run = lambda text, _: behave(text)


def right_run(text):
    return Run(0, b"%d" % (moves_of(text) or -1), b"")


@needs_compiler
def test_every_mistake_is_caught_and_shrunk(tmp_path):
    sizes = []
    for format, mistake in MISTAKES:
        program = Program([str(build(format, mistake, tmp_path))], 20)
        failure = hunt.Hunt(program, JUDGES[format], 2).run(60, unwatched)
        assert failure, mistake
        shrinker = Shrinker(program, failure, 2, 60, unwatched)
        if len(failure.sketch.cells) <= 100:  # the others take long, and are above the median either way
            assert shrinker.run()
        assert_legal(format, shrinker.best.sketch.text())
        assert shrinker.best.fault == failure.fault
        sizes.append(len(shrinker.best.sketch.cells))
    assert statistics.median(sizes) <= 16


@needs_compiler
@pytest.mark.parametrize("format", FORMATS)
def test_a_correct_solution_passes(run, tmp_path, format):
    program = build(format, None, tmp_path)
    done = run("stress", format, "--time-limit", 1.5, "--", program)
    assert (done.returncode, list(tmp_path.iterdir())) == (0, [program])
    assert "levels passed" in done.stdout
    assert "\nhall " in done.stdout


@needs_compiler
def test_the_report_and_the_line_that_reproduces_it(run, tmp_path):
    program = build("boj1194", "VISITED_WITHOUT_KEYS", tmp_path)
    done = run("stress", "boj1194", "--out", "a b/c", "--", program)
    level, answer = ((tmp_path / f"a b/c/counterexample.{end}").read_text() for end in ("in", "out"))
    lines = dict(line.split(None, 1) for line in done.stdout.split(level)[1].splitlines() if line)
    assert done.returncode == 1
    assert done.stdout.startswith("wrong answer")
    assert int(answer) == int(lines["expected"]) == moves_of(level) == len(lines["route"]) != int(lines["got"])
    assert len("".join(level.split()[2:])) <= 6
    assert run(*shlex.split(lines["reproduce"])[1:]).stdout == done.stdout


@pytest.mark.parametrize("format", FORMATS)
def test_the_plan_is_legal_and_soon_reaches_every_style_and_the_full_size(format):
    levels = list(islice(plan.rounds(JUDGES[format], Chance(3)), 70))
    for _, sketch in levels:
        assert_legal(format, sketch.text())
    assert {style for style, _ in levels} == set(style_names(format))
    assert len(levels[0][1].cells) <= 9
    assert max(len(sketch.cells) for _, sketch in levels) == JUDGES[format].most_side ** 2


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("echo 2", None),
        (r"printf ' 2 \r\n\r\n'", None),
        ("head -c 5000000 /dev/zero >&2; echo 2", None),
        ("exec <&- 2>&-; echo 2; exec >&-; sleep 0.1", None),
        ("echo 3", "wrong answer"),
        ("echo 2; exit 1", "crash"),
        ("kill -SEGV $$", "crash"),
        ("true", "unreadable output"),
        ("echo 2 2", "unreadable output"),
        ("echo 2.0", "unreadable output"),
        (r"printf '\377'", "unreadable output"),
        ("yes 2", "unreadable output"),
    ],
)
def test_faults_are_told_apart(script, fault):
    run = shell(script).run(LEVEL.text(), Event())
    assert Trial(LEVEL, 2, run).fault == fault
    assert len(run.output) + len(run.errors) < 3 * MOST_OUTPUT


@pytest.mark.parametrize(("ending", "seconds", "fault"), [("wait", 0.5, "time-out"), ("echo 2", 60, None)])
def test_children_that_hold_the_pipes_are_ended(ending, seconds, fault):
    run = shell(f"sleep 300 & echo $! >&2; {ending}", seconds).run(LEVEL.text(), Event())
    assert Trial(LEVEL, 2, run).fault == fault
    assert is_gone(run.errors.decode().strip())


def test_a_time_out_counts_only_if_it_happens_again_alone():
    met = []

    def behave(text):
        met.append(text)
        if len(text) > 30:
            return Run(0, b"-7", b"")
        return Run(None, b"", b"") if met.count(text) == 1 else right_run(text)

    search = hunt.Hunt(Pretend(behave), JUDGES["boj1194"], 1)
    failure = search.run(60, unwatched)
    planned = [sketch for _, sketch in islice(plan.rounds(JUDGES["boj1194"], Chance(1)), search.passed.total() + 1)]
    assert failure.fault == "wrong answer"
    assert [sketch for sketch in planned if len(sketch.text()) > 30] == [failure.sketch]


def test_shrinking_keeps_the_kind_of_failure():
    def behave(text):
        assert_legal("collect", text)
        return Run(1, b"", b"") if "c" in text else Run(0, b"-7", b"")

    big = next(sketch for _, sketch in plan.rounds(JUDGES["collect"], Chance(1)) if len(sketch.cells) == 900)
    shrinker = Shrinker(Pretend(behave), Trial(big, big.answer(), behave(big.text())), 1, 60, unwatched)
    assert shrinker.run()
    assert (shrinker.best.fault, len(shrinker.best.sketch.cells)) == ("crash", 7)


def test_the_time_limit_ends_a_run_in_the_hunt_and_in_shrinking():
    program = shell("sleep 300", 300)
    assert hunt.Hunt(program, LEVEL.judge, 1).run(0.2, unwatched) is None
    shrinker = Shrinker(program, Trial(LEVEL, 2, Run(None, b"", b"")), 1, 0.2, unwatched)
    assert not shrinker.run()
    assert shrinker.best.sketch == LEVEL


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_nothing_running(tmp_path, number):
    words = ["stress", "boj1194", "--run-time-limit", "300", "--", "sh", "-c", "sleep 300 & echo $! >> pids; wait"]
    pids = tmp_path / "pids"
    with subprocess.Popen([sys.executable, "-m", "keyturn", *words], cwd=tmp_path) as process:
        while process.poll() is None and not (pids.exists() and pids.read_text()):
            time.sleep(0.02)
        os.kill(process.pid, number)
    assert process.returncode == 130
    assert all(map(is_gone, pids.read_text().split()))


@pytest.mark.parametrize("dashes_first", [True, False])
def test_the_command_is_passed_word_for_word(run, tmp_path, dashes_first):
    command = ["sh", "-c", r'printf "%s|\033" "$@" >&2; exit 3', "sh", "--", "--seed", "$HOME", "--"]
    done = run("stress", "boj1194", *([] if dashes_first else ["--seed", 1]), "--", *command)
    assert done.stdout.startswith("crash on this")
    assert r"--|\x1b--seed|\x1b$HOME|\x1b--|\x1b" in done.stdout
    assert "exit status 3" in done.stdout


@pytest.mark.parametrize("command", [[], ["./absent"], ["."], ["echo 1"], [sys.executable, "absent.py"]])
def test_a_command_that_cannot_start_is_a_usage_error(run, tmp_path, command):
    done = run("stress", "boj1194", "--out", "found", "--", *command)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])


@pytest.mark.parametrize(("name", "out"), [("counterexample.in", "."), ("counterexample.out", "."), ("f", "f/g")])
def test_nothing_runs_if_the_counterexample_could_not_be_written(run, tmp_path, name, out):
    (tmp_path / name).write_text("mine")
    assert run("stress", "boj1194", "--out", out, "--", "touch", "ran").returncode == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}
