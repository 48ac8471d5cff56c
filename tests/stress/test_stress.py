import os
import re
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import time
from contextlib import closing
from itertools import islice

import psutil
import pytest
from hunts import Pretend, hunt_of, needs_compiler, unwatched
from judge_inputs import FORMATS, assert_legal, moves_of
from solutions import MISTAKES, PROBLEM_MISTAKES, build
from systems import INTERRUPTIBLE, IS_WINDOWS, IS_WINE, interrupt, linux, python, windows

from keyturn.generator.catalogue import judge_named
from keyturn.generator.chance import Chance
from keyturn.generator.judges import JUDGES
from keyturn.generator.sketch import Sketch
from keyturn.generator.styles import style_names
from keyturn.stress import plan
from keyturn.stress.account import what_it_did
from keyturn.stress.job import MOST_OUTPUT, Job, Run
from keyturn.stress.program import Program
from keyturn.stress.shrink import Shrinker
from keyturn.stress.trials import Fault, Referee, Trial

LEVEL = Sketch(JUDGES["boj1194"], 3, "0.1")
SPAWN = f"import subprocess; child = subprocess.Popen({python('time.sleep(300)')}, close_fds=False)"


def trial_of(script, seconds=20, mebibytes=None):
    with Program(python(script)) as program:
        return Referee(program, LEVEL.judge, seconds, mebibytes).alone((LEVEL,))


def is_gone(pid):
    for _ in range(500):
        try:
            if psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def right_run(text):
    return Run(0, b"%d" % (moves_of(text) or -1), b"")


def slow_run(seconds):
    return Run(None, b"", b"", seconds)


@needs_compiler
def test_every_mistake_is_caught_and_shrunk(tmp_path):
    sizes = []
    for format, mistake in MISTAKES:
        with Program([str(build(format, mistake, tmp_path))]) as program:
            hunt = hunt_of(program, format, 2)
            failure = hunt.run(60, unwatched)
            assert failure, mistake
            shrinker = Shrinker(hunt.referee, failure, 2, 60, unwatched)
            if failure.cells <= 100:  # the others take long, and are above the median either way
                assert shrinker.run()
        assert_legal(format, shrinker.best.text())
        assert shrinker.best.fault == failure.fault
        sizes.append(shrinker.best.cells)
    assert statistics.median(sizes) <= 16


@needs_compiler
@pytest.mark.parametrize("format", PROBLEM_MISTAKES)
def test_a_problem_tells_a_correct_solution_from_mistaken_ones(tmp_path, format):
    for mistake in (None, *PROBLEM_MISTAKES[format]):
        with Program([str(build(format, mistake, tmp_path))]) as program:
            hunt = hunt_of(program, format, 1, levels=108)
            failure = hunt.run(60, unwatched)
            if mistake is None:
                assert (failure, hunt.passed.total()) == (None, 108)
                continue
            assert failure, mistake
            shrinker = Shrinker(hunt.referee, failure, 1, 60, unwatched)
            if mistake == PROBLEM_MISTAKES[format][1]:  # the benchmark shrinks them all
                assert shrinker.run()
                assert shrinker.best.cells <= 25, mistake
                assert len(shrinker.best.cases) == (2 if mistake == "COUNT_NOT_RESET" else 1)
        assert all(sketch.is_legal() for sketch in shrinker.best.cases)


@needs_compiler
@pytest.mark.parametrize("format", FORMATS)
def test_a_correct_solution_passes(run, tmp_path, format):
    program = build(format, None, tmp_path)
    done = run("stress", format, "--count", 80, "--", program)
    assert (done.returncode, list(tmp_path.iterdir())) == (0, [program])
    assert "80 levels passed" in done.stdout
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
    again = run(*shlex.split(lines["reproduce"].replace(os.sep, "/"))[1:]).stdout
    assert re.sub("used .*", "", again) == re.sub("used .*", "", done.stdout)


@pytest.mark.parametrize("format", FORMATS)
def test_the_plan_is_legal_and_soon_reaches_every_style_and_the_full_size(format):
    levels = list(islice(plan.rounds(JUDGES[format], Chance(3)), 80))
    for _, sketch in levels:
        assert_legal(format, sketch.text())
    assert {style for style, _ in levels} == set(style_names(JUDGES[format]))
    assert len(levels[0][1].cells) <= 9
    assert max(len(sketch.cells) for _, sketch in levels) == JUDGES[format].most_side ** 2


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("print(2)", None),
        (r"os.write(1, b' 2 \r\n\r\n')", None),
        ("sys.stderr.write('x' * 5_000_000); print(2)", None),
        ("os.close(0); os.close(2); os.write(1, b'2'); os.close(1); time.sleep(0.1); os._exit(0)", None),
        ("print(3)", "wrong answer"),
        ("print(2); sys.exit(1)", "crash"),
        ("os.abort()", "crash"),
        ("", "unreadable output"),
        ("print(2, 2)", "unreadable output"),
        ("print(2.0)", "unreadable output"),
        ("os.write(1, bytes([255]))", "unreadable output"),
        ("while True: print('2\\n' * 1000)", "unreadable output"),
    ],
)
def test_faults_are_told_apart(script, fault):
    trial = trial_of(script)
    assert trial.fault == fault
    assert len(trial.run.output) + len(trial.run.errors) < 3 * MOST_OUTPUT


@windows
def test_the_path_is_searched_once_for_all_runs(monkeypatch):
    searches, which = [], shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: searches.append(name) or which(name))
    with Program(python("print(2)")) as program:
        referee = Referee(program, LEVEL.judge, 20, None)
        assert [referee.alone((LEVEL,)).fault for _ in range(3)] == [None] * 3
    assert len(searches) == 1


def test_a_crash_is_named():
    trial = trial_of("os._exit(-0x3FFFFF03)" if IS_WINDOWS else "os.kill(os.getpid(), 11)")
    words = "ended by a stack overflow (0xC00000FD)" if IS_WINDOWS else "ended by SIGSEGV"
    assert what_it_did(trial, None).startswith(words)


def test_a_run_is_measured_with_its_children_and_without_keyturns_own_memory():
    ballast = b"x" * (150 << 20)
    assert trial_of("print(2)", mebibytes=100).fault is None
    child = python(f"b = b'x' * {len(ballast)}\nwhile time.process_time() < 0.1: pass\ntime.sleep(0.2)")
    parent = f"import subprocess; subprocess.run({child}); print(2)"
    assert trial_of(parent, mebibytes=100).fault is Fault.MEMORY
    trial = trial_of(parent, mebibytes=300)
    assert 150 < trial.run.mebibytes < 200
    assert trial.run.cpu_seconds >= 0.09 or IS_WINE  # which keeps no account of it
    assert trial_of("b = b'x' * (150 << 20); time.sleep(300)", mebibytes=100).fault is Fault.MEMORY


@linux
@pytest.mark.parametrize("mebibytes", range(20, 24))
def test_a_run_that_is_killed_just_past_the_memory_limit_has_exceeded_it(mebibytes):
    resident = "int(open('/proc/self/statm').read().split()[1]) * os.sysconf('SC_PAGE_SIZE')"
    script = f"held = []\nwhile {resident} <= {mebibytes} << 20: held.append(os.urandom(4096))\ntime.sleep(300)"
    assert trial_of(script, mebibytes=mebibytes).fault is Fault.MEMORY


@pytest.mark.parametrize(("ending", "seconds", "fault"), [("child.wait()", 1.5, "time-out"), ("print(2)", 60, None)])
def test_children_that_hold_the_pipes_are_ended(ending, seconds, fault):
    trial = trial_of(f"{SPAWN}; print(child.pid, file=sys.stderr); {ending}", seconds)
    assert trial.fault == fault
    assert is_gone(trial.run.errors.decode())


@windows
def test_a_program_is_killed_while_it_creates_a_child():
    """That can crash Wine's server."""
    from keyturn.stress import job_objects

    job = Job(python(f"{SPAWN}; child.wait()"), os.devnull, None, {}, 300, 100)
    for milliseconds in [1, 2, 3, 4] * 2:
        with closing(job_objects._JobObject()) as processes, job_objects._start_suspended(job, None) as process:
            processes.adopt(process.pid)
            while len(processes._running()) < 2:
                assert process.poll() is None
            time.sleep(milliseconds / 1000)
            processes.end()
            assert process.wait(20) == 1
            time.sleep(0.1)  # in which the child would have started


def test_a_time_out_counts_only_if_it_happens_again_alone():
    met = []

    def behave(text):
        met.append(text)
        if len(text) > 30:
            return Run(0, b"-7", b"")
        return slow_run(40) if len(text) > 15 and met.count(text) == 1 else right_run(text)

    hunt = hunt_of(Pretend(behave), "boj1194", 1)
    failure = hunt.run(60, unwatched)
    planned = [sketch for _, sketch in islice(plan.rounds(JUDGES["boj1194"], Chance(1)), hunt.passed.total() + 1)]
    assert (failure.fault, hunt.slow) == ("wrong answer", None)
    assert tuple(sketch for sketch in planned if len(sketch.text()) > 30) == failure.cases


def test_the_hunt_goes_on_after_a_time_out_among_smaller_levels():
    slow = []

    def behave(text):
        if len(text) > 200:
            slow.append(text)
            return slow_run(40)
        return Run(0, b"-7", b"") if len(set(slow)) > 1 and len(text) < 20 else right_run(text)

    hunt = hunt_of(Pretend(behave), "boj1194", 1)
    assert hunt.run(60, unwatched).fault == "wrong answer"
    assert hunt.slow.fault == "time-out"
    assert hunt.undecided


def test_a_run_just_over_the_limit_is_no_time_out():
    def behave(text):
        return right_run(text)._replace(seconds=21 if len(text) > 100 else 0)

    hunt = hunt_of(Pretend(behave), "boj1194", 1, levels=70)
    assert (hunt.run(60, unwatched), hunt.passed.total()) == (None, 70)
    assert hunt.near_the_limit


def test_shrinking_keeps_the_kind_of_failure():
    def behave(text):
        assert_legal("collect", text)
        return Run(1, b"", b"") if "c" in text else Run(0, b"-7", b"")

    levels = (sketch for _, sketch in plan.rounds(JUDGES["collect"], Chance(1)))
    big = next(sketch for sketch in levels if len(sketch.cells) == 900 and "c" in sketch.cells)
    referee = Referee(Pretend(behave), big.judge, 2, None)
    shrinker = Shrinker(referee, referee.alone((big,)), 1, 60, unwatched)
    assert shrinker.run()
    assert (shrinker.best.fault, shrinker.best.cells) == ("crash", 7)


def test_an_advent_level_is_shrunk_to_one_that_is_still_like_the_puzzles():
    judge = judge_named("aoc2019-18")
    big = next(sketch for _, sketch in plan.rounds(judge, Chance(1)) if sketch.width == 21)
    referee = Referee(Pretend(lambda _: Run(0, b"Part 1: 1", b"")), judge, None, None)
    shrinker = Shrinker(referee, referee.alone((big,)), 1, 60, unwatched)
    assert shrinker.run()
    assert shrinker.best.cells <= 81
    assert judge.traits(shrinker.best.cases[0]) == judge.traits(big)


def test_the_time_limit_ends_a_run_in_the_hunt_and_in_shrinking():
    with Program(python("time.sleep(300)")) as program:
        hunt = hunt_of(program, "boj1194", 1, seconds=300)
        assert hunt.run(0.2, unwatched) is None
        failure = Trial((LEVEL,), ("2",), None, slow_run(600), Fault.TIME_OUT)
        shrinker = Shrinker(hunt.referee, failure, 1, 0.2, unwatched)
        assert not shrinker.run()
    assert shrinker.best is failure


@pytest.mark.parametrize("stop", [interrupt, subprocess.Popen.terminate, subprocess.Popen.kill])
def test_an_interruption_leaves_nothing_running(tmp_path, stop):
    program = python(f"{SPAWN}; open(f'{{child.pid}}.pid', 'w'); child.wait()")
    command = [sys.executable, "-m", "keyturn", "stress", "boj1194", "--run-time-limit", "300", "--", *program]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **INTERRUPTIBLE) as process:
        while not any(tmp_path.glob("*.pid")):
            assert process.poll() is None
            time.sleep(0.02)
        stop(process)
    if stop is not subprocess.Popen.kill:  # which `terminate` also is on Windows
        assert (process.returncode, list(tmp_path.glob("keyturn-*"))) == (130, [])
    elif not IS_WINDOWS:
        assert process.returncode == -signal.SIGKILL
    assert all(is_gone(path.stem) for path in tmp_path.glob("*.pid"))


@pytest.mark.parametrize("dashes_first", [True, False])
def test_the_command_is_passed_word_for_word(run, tmp_path, dashes_first):
    command = python(r"input(); print(*sys.argv[1:], '', sep='|\033', file=sys.stderr); sys.exit(3)")
    command += ["--", "--seed", "$HOME", "--"]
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
    assert run("stress", "boj1194", "--out", out, "--", *python("open('ran', 'w')")).returncode == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}
