"""The commands with --rules, and `init-rules`."""

import io
import json
import os
import shlex
from xml.etree.ElementTree import fromstring

import pytest
from rules_files import walk

from keyturn.cli import main
from keyturn.solver.python import PythonPuzzle
from keyturn.solver.search.budget import OutOfTime, SearchInPython

RULES = "--rules", "walk.py"
STUCK_AT_2 = "if s.at == 1 and move == 'L': s.goal = -1\n    return 2"  # going back from 2 loses


@pytest.fixture
def call(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)

    def call(*words, stdin="3"):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return main(words), *capsys.readouterr()

    return call


def test_solve_prints_the_cost(call, tmp_path):
    walk(tmp_path, step="return 2")
    assert call("solve", *RULES, "--route") == (0, "6\nRRR\n", "")
    assert call("solve", *RULES, "--route", stdin="0") == (0, "0\n\n", "")
    assert call("solve", *RULES, "--route", stdin="12") == (0, "-1\nno order of moves wins\n", "")
    assert call("solve", *RULES, "--route", "--after", "RR") == (0, "2\nR\n", "")
    assert call("solve", *RULES, "--after", "RRR") == (0, "0\n", "")
    assert "expansion" in call("solve", *RULES, "--stats")[2]
    fields = json.loads(call("solve", *RULES, "--json")[1])
    assert (fields["moves"], fields["cost"], fields["upper_bound"], "answer" in fields) == (3, 6, 6, False)


def test_moves_with_long_names(call, tmp_path):
    walk(tmp_path, "MOVES = ['left', 'right']")
    assert call("solve", *RULES, "--route", "--after", "right left right")[1] == "2\nright right\n"
    assert call("verify", *RULES, "right right right")[:2] == (0, "ok: the route wins in 3 moves\n")
    assert "did you mean 'right'" in call("verify", *RULES, "rigt")[1]


def test_solve_prints_the_answer(call, tmp_path):
    walk(tmp_path, "def answer(cost): return {None: 'never', 0: ''}.get(cost, f'{cost} s')")
    assert [call("solve", *RULES, stdin=text)[1] for text in ("3", "12", "0")] == ["3 s\n", "never\n", "\n"]
    assert json.loads(call("solve", *RULES, "--json")[1])["answer"] == "3 s"


@pytest.mark.parametrize(
    ("body", "cause"), [("return 6 // cost", "raised ZeroDivisionError"), ("return cost or None", "returned None")]
)
def test_a_fault_in_answer_stops_only_its_level(body, cause, call, tmp_path):
    walk(tmp_path, f"def answer(cost): {body}\nsplit = str.split")
    status, output, errors = call("solve", *RULES, stdin="2 0 3")
    assert (status, sorted(output.split())) == (2, ["2", "3"])
    assert errors.startswith(f"walk.py:13: answer {cause}") and "(in -#2)" in errors


@pytest.mark.parametrize("words", [["solve"], ["solve", "--after", "RRR"], ["check"], ["verify", "RRRR"]])
def test_a_fault_in_step_is_bad_input(words, call, tmp_path):
    walk(tmp_path, step="assert s.at < 3")
    status, _, errors = call(*words, *RULES)
    assert (status, errors) == (2, "walk.py:9: step raised AssertionError, on the move R (in -, after the route RR)\n")


@pytest.mark.parametrize("command", ["solve", "check"])
def test_a_broken_rules_file_is_reported_once(command, call, tmp_path):
    walk(tmp_path, "del won")
    (tmp_path / "level").write_text("3")
    assert call(command, *RULES, "level", "level")[::2] == (2, "walk.py: the rules lack the function won(s)\n")


def test_options_that_cannot_go_with_rules(call, tmp_path):
    walk(tmp_path)
    for option in ("--lurd", "--join"):
        status, output, errors = call("solve", *RULES, option)
        assert (status, output) == (2, "") and f"{option} cannot go with" in errors
    for command in ("convert", "inspect"):
        with pytest.raises(SystemExit, match="2"):
            call(command, "level", *RULES)


def test_bounds_are_costs(call, tmp_path):
    walk(tmp_path, "def step(s, move): s.at += 1")
    status, output, errors = call("solve", *RULES, "--memory-limit", "1", stdin="-1")
    assert (status, output) == (3, "?\n") and ": a cost of at least" in errors
    status, output, _ = call("check", *RULES, "--memory-limit", "1", stdin="-1")
    assert status == 3 and ": a cost of at least" in output


def test_verify_says_a_cost_that_is_not_the_length(call, tmp_path):
    walk(tmp_path, step="return 2")
    assert call("verify", *RULES, "RRR")[:2] == (0, "ok: the route wins in 3 moves, at a cost of 6\n")
    assert call("verify", *RULES, "", stdin="0")[:2] == (0, "ok: the route wins in 0 moves\n")
    assert call("verify", *RULES, "L")[:2] == (1, "move 1 (L) is illegal: the line ends\n")


def test_the_reports_of_check(call, tmp_path):
    walk(tmp_path, "def par(text): return 5", step=STUCK_AT_2)
    status, output, _ = call("check", *RULES, "--solution", "RRR")
    assert status == 1 and list(map(str.split, output.strip().splitlines())) == [
        line.split()
        for line in [
            "FAIL -",
            "cost 6, in 3 moves (par is 5, but it costs 6)",
            "solution wins in 3 moves, at a cost of 6, which is optimal",
            "soft-lock the move L leaves no way to win (at goes from 2 to 1; goal goes from 3 to -1)",
            "in 3 moves, at a cost of 6: RRL",
        ]
    ]
    fields = json.loads(call("check", *RULES, "--json")[1])
    assert (fields["cost"], fields["par"], fields["soft_lock"]) == (6, 5, {"status": "found", "route": "RRL"})
    case = fromstring(call("check", *RULES, "--report", "junit")[1]).find("*/testcase")
    assert case.findtext("system-out").startswith("3 moves, at a cost of 6")
    assert "::soft-lock in 3 moves, at a cost of 6: " in call("check", *RULES, "--report", "github")[1]


@pytest.mark.parametrize(("par", "status", "words"), [(6, 0, "(par)"), (7, 1, "can be won at a cost of 6")])
def test_par_is_a_cost(par, status, words, call, tmp_path):
    walk(tmp_path, f"def par(text): return {par}", step="return 2")
    done = call("check", *RULES)
    assert done[0] == status and words in done[1]


def test_reports_for_ci_hold_a_fault_of_the_rules(call, tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    walk(tmp_path, "1 // 0")
    assert "::error file=walk.py,line=13::the file raised" in call("check", *RULES, "--report", "github")[1]
    assert fromstring(call("check", *RULES, "--report", "junit")[1]).get("errors") == "1"


def test_the_levels_of_a_folder(call, tmp_path):
    more = "def start(text):\n global GOAL; GOAL = int(text); return State(at=0)\ndef won(s): return s.at == GOAL"
    walk(tmp_path, more).rename(tmp_path / "rules")
    (tmp_path / "deep").mkdir()
    others = ["other.py", "README", "notes.md", "one.out", "keyturn.toml", ".hidden", "picture.bin"]
    for name, content in {"one.txt": "1", "two": "2", "deep/three.lvl": "3", **dict.fromkeys(others, "x")}.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "picture.bin").write_bytes(b"\x89PNG\r\n\0\0")
    status, output, _ = call("check", "--rules", "rules", ".", "--json")
    assert (status, [json.loads(line)["cost"] for line in output.splitlines()]) == (0, [1, 2, 3])
    passed_over = call("check", "--rules", "rules", ".")[1].partition("Passed over")[2]
    assert all(os.path.join(".", name) in passed_over for name in ["rules", *others])


class NotedSearch(SearchInPython):
    def __init__(self, budget, note):
        super().__init__(budget)
        self.notes, self.remark = ("walk.py:5: in both", note), f"; {note} grows"

    def search(self):
        raise OutOfTime


def test_notes_and_remarks_of_the_searches(call, tmp_path, monkeypatch):
    walk(tmp_path, "split = str.split")
    monkeypatch.setattr(PythonPuzzle, "search", lambda _, budget: NotedSearch(budget, "win"))
    monkeypatch.setattr(PythonPuzzle, "soft_lock_search", lambda _, budget: NotedSearch(budget, "lock"))
    words = *RULES, "--json", "--time-limit", "60"
    assert call("solve", *words)[2] == call("check", *words)[2] == ""
    assert call("solve", *words, "--verbose", stdin="3 4")[2] == "walk.py:5: in both\nwin\n"
    _, output, errors = call("check", *words, "--verbose")
    assert errors == "walk.py:5: in both\nwin\nlock\n"
    assert json.loads(output)["limit"] == "the time limit of 60 s was reached; win grows; lock grows"
    assert "lock grows" in call("check", *RULES, "--time-limit", "60")[1]


def test_init_rules_writes_a_game_that_runs(call, tmp_path):
    status, output, _ = call("init-rules", "my game.py")
    solve, check, _ = (shlex.split(line)[1:] for line in output.splitlines()[1:])
    assert status == 0 and call(*solve)[1].startswith("16\n") and call(*check)[0] == 0


def test_init_rules_overwrites_nothing_unasked(call, tmp_path):
    (tmp_path / "game.txt").write_text("mine")
    for name in ("game.py", "game", "keyturn.py", "nowhere/game.py"):
        assert call("init-rules", name)[:2] == (2, "")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("game.txt", "mine")]
    assert call("init-rules", "game.py", "--force")[0] == 0 and "@" in (tmp_path / "game.txt").read_text()


# Python runs only where the user names the file

MARK = "open('ran', 'w').close()"
LEVEL_FILE = 'format = 1\nmap = "0.1"\n'


def test_nothing_but_the_option_runs_a_file(call, tmp_path, examples):
    for name in ("walk", "rules", "game", "level", "keyturn_rules", "__init__", "conftest"):
        walk(tmp_path, MARK).replace(tmp_path / f"{name}.py")
    walk(tmp_path, MARK)
    problem = (examples.parent / "src/keyturn/formats/problems/boj2206.toml").read_text("utf-8")
    files = {
        "level.in": "1 3\n0.1\n",
        "named.toml": f'rules = "walk.py"\n{LEVEL_FILE}',
        "formatted.toml": 'format = "walk.py"\nmap = "0.1"\n',
        "problem.toml": f'rules = "walk.py"\n{problem}',
        "keyturn.toml": 'rules = "walk.py"\n',
        "cellar.tmx": (examples / "cellar.tmx").read_text("utf-8"),
        "source.txt": (tmp_path / "walk.py").read_text(),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    commands = [[command, name] for command in ("solve", "check", "convert") for name in [*files, "walk.py"]]
    commands += [
        ["check", "."],
        ["inspect", "."],
        ["inspect", "walk.py"],
        ["solve", "cellar.tmx", "--mapping", "walk.py"],
    ]
    for words in commands:
        assert call(*words)[0] in (0, 1, 2) and not (tmp_path / "ran").exists(), words
    for name in ("walk.py", "./walk.py", "walk", "problem.toml"):
        assert call("solve", "level.in", "--format", name)[0] == 2 and not (tmp_path / "ran").exists(), name
    call("solve", *RULES)
    assert (tmp_path / "ran").exists()


def test_a_folder_under_rules_runs_only_the_named_file(call, tmp_path):
    walk(tmp_path, "import json, difflib, tomllib")
    for name in ("other", "__init__", "tomllib"):
        (tmp_path / f"{name}.py").write_text(MARK)
    (tmp_path / "level.txt").write_text("3")
    assert call("check", *RULES, ".")[0] == 0 and not (tmp_path / "ran").exists()


def test_python_m_imports_nothing_from_the_working_directory(run, tmp_path):
    for name in ("typing", "argparse", "json", "rich", "gettext"):
        (tmp_path / f"{name}.py").write_text(MARK)
    assert run("check", stdin="0.1", env=os.environ).returncode == 0 and not (tmp_path / "ran").exists()
