"""The fast path for a judge's level, against the full command and the plain rules."""

import io
import os
import subprocess
import sys
from contextlib import redirect_stdout

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import dice
from systems import linux, posix

import keyturn
from benchmarks import families
from keyturn.cli import commands, judge_level

pytestmark = pytest.mark.kernel

KEYS, ROOMS = "1 5\n1A0.a\n", "1 3\nACA\n"
COMMAND = [sys.executable, "-m", "keyturn", "solve"]


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """So that a busy machine does not make the fast path decline."""
    monkeypatch.setattr(judge_level, "_SECONDS", 60)


def judge_s_text(rng):
    height, width = rng.randint(1, 7), rng.randint(2, 7)
    if rng.random() < 0.5:
        cells = rng.choices("ABCD", (6, 1, 3, 3), k=height * width)
    else:
        cells = rng.choices(rng.choice(["....##1abcABC", "aAbfF."]), k=height * width)
        start, end = rng.sample(range(len(cells)), 2)
        cells[start], cells[end] = "0", "1"
    rows = ["".join(cells[first : first + width]) for first in range(0, len(cells), width)]
    return "\n".join([f"{height} {width}", *rows]) + rng.choice(["", "\n"])


@given(dice, st.sampled_from(["\n", "\r\n"]), st.sampled_from([[], ["--route"]]))
def test_it_prints_what_the_full_command_does(tmp_path, rng, newline, flags):
    path = tmp_path / "level.in"
    path.write_text(judge_s_text(rng), newline=newline)
    words = ["solve", *flags, str(path)]
    with redirect_stdout(io.StringIO()) as output:
        assert commands.run(words) == 0
    needs_a_reason = flags and output.getvalue().startswith("-1")
    assert judge_level.answer(words) == (None if needs_a_reason else output.getvalue()[:-1])


@given(dice)
def test_its_replays_agree_with_the_plain_rules(rng):
    text = judge_s_text(rng)
    level, (_, width, *rows) = keyturn.loads(text), text.split()
    wins, moves = (
        (judge_level._wins_with_keys, "UDLR") if "0" in "".join(rows) else (judge_level._wins_in_rooms, "UDLRT")
    )
    best = keyturn.solve(level).route or ""
    for _ in range(20):
        at = rng.randint(0, len(best))
        route = best[:at] + "".join(rng.choices(moves, k=rng.randint(0, 2))) + best[at + rng.randint(0, 1) :]
        assert wins(int(width), "".join(rows), route) == keyturn.verify(level, route).ok


@pytest.mark.parametrize(
    "content",
    ["", "1A0.a\n", "1 1\nA\n", "1 4\n1A0.a\n", "1 3\n010\n", "1 2\n0.\n", "1 3\n0é1\n", "1 3\n0z1\n", KEYS * 2, " \n"],
)
def test_it_declines_any_other_input(tmp_path, content):
    (tmp_path / "level.in").write_text(content, "latin-1")
    assert judge_level.answer(["solve", str(tmp_path / "level.in")]) is None


def test_it_declines_at_its_limit_and_if_the_replay_fails(tmp_path, monkeypatch):
    path = tmp_path / "level.in"
    path.write_text(KEYS)
    assert judge_level.answer(["solve", str(path)]) == "6"
    monkeypatch.setattr(judge_level, "_wins_with_keys", lambda *_: False)
    assert judge_level.answer(["solve", str(path)]) is None
    path.write_text(families.level("open", 30, 1))
    assert judge_level.answer(["solve", str(path)]) is not None
    monkeypatch.setattr(judge_level, "_SECONDS", 0)
    assert judge_level.answer(["solve", str(path)]) is None


@linux
@pytest.mark.parametrize(("text", "moves"), [(KEYS, "6"), (ROOMS, "3")])
@pytest.mark.parametrize("is_pipe", [False, True])
def test_it_imports_only_a_kernel(tmp_path, text, moves, is_pipe):
    (tmp_path / "level.in").write_text(text)
    reader, writer = os.pipe()
    os.write(writer, text.encode())
    os.close(writer)
    program = "import sys; old = {*sys.modules}; import keyturn.cli; keyturn.cli.main(['solve'])"
    program += "; print(*sys.modules.keys() - old)"
    with open(reader) as pipe, open(tmp_path / "level.in") as file:
        printed = subprocess.check_output([sys.executable, "-c", program], stdin=pipe if is_pipe else file, text=True)
    assert printed.split()[0] == moves
    assert not {"typing", "re", "enum", "argparse", "keyturn.model"}.intersection(printed.split())


@posix
def test_input_that_comes_in_pieces_is_read_whole():
    """The second level is written only once the first has left the pipe."""
    import fcntl
    import termios

    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(KEYS.encode())
        while any(fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4))):
            assert process.poll() is None
        assert process.communicate(ROOMS.encode())[0].split() == [b"6", b"3"]


def test_a_file_on_standard_input_is_read_past_its_first_block(tmp_path):
    (tmp_path / "levels.in").write_text(KEYS + "\n" * 20_000 + ROOMS)
    with open(tmp_path / "levels.in") as file:
        assert subprocess.check_output(COMMAND, stdin=file).split() == [b"6", b"3"]
