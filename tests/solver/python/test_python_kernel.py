"""The kernel for rules in Python: the example games, its limits, and what it leaves to Python."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import keyturn
from benchmarks import game_levels, plain
from keyturn.model.result import Limit, Limits
from keyturn.solver.puzzle import run
from keyturn.solver.python import PythonPuzzle
from keyturn.solver.python.compiler.instructions import Mode, Op

pytestmark = pytest.mark.kernel

GAMES = Path(plain.__file__).parent / "games"
SIZES = {"crucible": 8, "keys": 10, "kicks": 3, "marbles": 8, "minotaur": 9, "rooms": 4, "sokoban": 5, "walls": 9}
PUSHWORLD = ". . . G1\nA M2 M1 .\n. M2 . .\nAW . . W\n"


def searched(level, limits=Limits(), name="search", **tuning):  # noqa: B008
    puzzle = PythonPuzzle(level, **tuning)
    return run(getattr(puzzle, name)(puzzle.budget(limits)))


@pytest.fixture
def game(tmp_path):
    """A level from the state's attributes, and the bodies of `step` and `won`. `step` starts in line 8."""

    def game(attributes, step, won="False", moves="UD", head="pass"):
        body = step.replace("\n", "\n    ")
        (tmp_path / "game.py").write_text(
            f"from keyturn import *\n{head}\nMOVES = {moves!r}\n"
            f"def start(text):\n    return State({attributes})\n"
            f"def won(s): return {won}\n"
            f"def step(s, move):\n    {body}\n"
        )
        return keyturn.loads("", rules=tmp_path / "game.py")

    return game


@pytest.mark.parametrize("name", [*SIZES, "pushworld"])
def test_a_game_is_compiled_whole_and_agrees_with_the_plain_search(name):
    rules = plain.load(GAMES / f"{name}.py")
    for text in [game_levels.level(name, SIZES[name], seed) for seed in range(4)] if name in SIZES else [PUSHWORLD]:
        level = keyturn.loads(text, rules=GAMES / f"{name}.py")
        cost, states, soft_lock = plain.search(rules, text, whole=True)
        searches = searched(level, round=4), searched(level, name="soft_lock_search", round=4)
        assert [(each.cost, each.notes) for each in searches] == [(cost, ()), (soft_lock or -1, ())]
        assert soft_lock is not None or cost < 0 or searches[1].budget.expansions == states


@pytest.mark.parametrize(("name", "size", "seed"), [("keys", 100, 0), ("walls", 70, 0), ("minotaur", 150, 5)])
def test_the_heuristic_saves_most_expansions(name, size, seed):
    level = keyturn.loads(game_levels.level(name, size, seed), rules=GAMES / f"{name}.py")
    informed, blind = searched(level), searched(level, has_heuristic=False)
    assert informed.cost == blind.cost
    assert informed.budget.expansions * 8 < blind.budget.expansions


def test_the_instructions_are_numbered_as_in_the_kernel():
    header = (GAMES.parents[1] / "src/keyturn/solver/python/program.hpp").read_text()
    ops, modes = (re.search(rf"{name} : uint8_t \{{(.*?)\}};", header, re.S)[1] for name in ("Op", "Mode"))
    assert list(enumerate(re.findall(r"^ +(\w+),", ops, re.M))) == [(op, op.name) for op in Op]
    assert re.findall(r"^ +(\w+) = (\d+)", modes, re.M) == [(mode.name, str(mode.value)) for mode in Mode]


def test_a_state_may_outgrow_its_words_and_the_bitmap(game):
    level = game("a=1, b=1, c=1", "s.a, s.b, s.c = s.b, s.c, (s.a * 7919 + ord(move)) % 10**17", "s.c == 10**18")
    limited = searched(level, Limits(None, 4))
    assert (limited.stopped_by, limited.route) == (Limit.MEMORY, None)
    state = level.first
    for move in "UDDUDUUDDUDUDD":
        state = level.rules.successor(state, move)[1]
    level = game(
        "a=1, b=1, c=1",
        "s.a, s.b, s.c = s.b, s.c, (s.a * 7919 + ord(move)) % 10**17",
        f"(s.a, s.b, s.c) == {tuple(vars(state).values())}",
    )
    assert keyturn.solve(level).route == "UDDUDUUDDUDUDD"


@pytest.mark.parametrize("cost", [2**40, 2**59, 2**63, 10**30])
def test_costs_of_any_size_add_up(game, cost):
    level = game(
        "n=0",
        f"s.n += 1 if move == 'U' else 4\nif s.n > 4: raise Illegal\nreturn {cost} * (1 if move == 'U' else 5)",
        "s.n == 4",
    )
    assert keyturn.solve(level)[:3] == ("optimal", 4, "UUUU")
    assert keyturn.solve(level).cost == 4 * cost


def test_an_endless_run_of_free_moves_does_not_hide_a_win(game):
    step = "r, c = s.at\nif move == 'U': s.n += 1\nelif c < 39: s.at = r, c + 1\nreturn 0"
    search = searched(
        game("grid=Grid(['.' * 40]), at=(0, 0), n=0", step, "s.at == (0, 39)", "DU"), Limits(None, 50), round=1
    )
    assert (search.cost, search.has_heuristic) == (0, True)


def test_an_attribute_is_not_a_constant_if_code_that_is_not_compiled_assigns_it(game):
    level = game("n=0, speed=1", "if move == 'U': setattr(s, 'speed', 5)\nelse: s.n -= -s.speed", "s.n == 15")
    assert keyturn.solve(level).route == "UDDD"


def test_a_fault_beside_the_optimum_does_not_count_and_one_before_it_does(game):
    assert keyturn.solve(game("n=0", "1 // (s.n != 1)\ns.n += 1 if move == 'U' else 2", "s.n == 2")).route == "D"
    with pytest.raises(keyturn.LevelError, match=r"game.py:8: step raised ZeroDivisionError.*after the route U\)"):
        keyturn.solve(game("n=0", "1 // (s.n != 1)\ns.n += 1 if move == 'U' else 2", "s.n == 4"))


@pytest.mark.parametrize(
    ("head", "step"),
    [
        ("import random", "s.n += random.randrange(10**9)"),
        ("import itertools; N = itertools.count()", "s.n = next(N)"),
        ("N = [0]", "N[0] += 1\ns.n = N[0]"),
        ("N = 0", "global N\nN += 1\ns.n = N"),
        ("N = []", "N.append(0)\ns.n = len(N)"),
    ],
)
def test_chance_and_global_counters_are_not_remembered_but_refused(game, head, step):
    with pytest.raises(keyturn.LevelError, match="gave two results"):
        keyturn.solve(game("n=0", step, head=head))


@pytest.mark.parametrize(
    "step",
    [
        "s.count += 1",
        "s.count -= 2**70",
        "s.count += 0.5",
        "s.log.append(move)",
        "s.text += move",
        "s.at = s.at[0] + 1, 0",
    ],
)
def test_a_limit_names_the_attribute_that_grows(game, step):
    level = game("count=0, log=[], text='', at=(0, 0), flag=False", f"s.flag = move == 'U'\n{step}")
    result = keyturn.solve(level, memory_limit=1)
    assert (result.status, result.route) == ("limit", None)
    assert result.lower_bound > 5
    assert re.findall(r"`(\w+)`", result.reason) == [re.match(r"s\.(\w+)", step)[1]]


@pytest.mark.parametrize("step", ["while True: pass", "vars(s)\nwhile True: pass", "while True: [s.n]", "s.n += 1"])
def test_the_time_limit_stops_rules_that_never_end(game, step):
    assert keyturn.solve(game("n=0", step), time_limit=0.05).status == "limit"


def test_at_a_limit_novelty_search_has_found_a_route():
    rows = ["#" * 12, "#@" + " " * 9 + "#", *["#" + " " * 10 + "#", "#  $     . #"] * 4, "#" + " " * 10 + "#", "#" * 12]
    level = keyturn.loads("\n".join(rows), rules=GAMES / "sokoban.py")
    result = keyturn.solve(level, memory_limit=40, time_limit=600)
    assert result.status == "limit"
    assert 10 < result.lower_bound < result.upper_bound == keyturn.verify(level, result.route).cost


def test_a_soft_lock_is_proved_without_closing_all_states(game):
    step = "if s.n < 0: raise Illegal\ns.n = s.n + 1 if move == 'U' else -1 if s.n == 3 else 10**9"
    search = searched(game("n=0", step, "s.n == 10**9"), Limits(None, 20), "soft_lock_search")
    assert (search.stopped_by, search.route) == (None, "UUUD")


@pytest.mark.parametrize(
    ("head", "step", "words"),
    [
        ("from collections import deque", "deque()", "`deque` may depend on more"),
        ("pass", "for each in {1, s.n + 2}: pass", "use sorted"),
        ("f = lambda n: n and f(n - 1)", "f(2)", "calls itself"),
        ("pass", "s.x = s.n / 3", "Python worked out 3,000 values"),
    ],
)
def test_a_note_names_the_slow_line_and_what_to_write(game, head, step, words):
    note = searched(game("n=0, x=0", f"{step}\ns.n += 1", "s.n == 3000", "U", head)).notes[0]
    assert re.match(rf".*game.py:{2 if 'lambda' in head else 8}: .*{words}", note)


def test_a_function_whose_file_has_changed_is_not_compiled_from_that(tmp_path):
    source = "from keyturn import State\nMOVES = 'U'\nstart = lambda _: State(n=0)\n"
    source += "def step(s, move): s.n += {}\nwon = lambda s: s.n == 6\n"
    (tmp_path / "old.py").write_text(source.format(2))
    rules = SimpleNamespace(**runpy.run_path(tmp_path / "old.py"))
    (tmp_path / "old.py").write_text(source.format(3))
    search = searched(keyturn.loads("", rules=rules))
    assert search.route == "UUU"
    assert "has changed" in search.notes[0]


def test_one_program_serves_levels_with_other_globals_and_helpers(tmp_path):
    source = "from keyturn import State\nMOVES = 'U'\ndef won(s): return s.n >= 12\ndef step(s, move): s.n += by()\n"
    source += "def start(text):\n    global BY\n    BY = int(text)\n    return State(n=0)\n"
    for helper, text, moves in ("BY", "2", 6), ("BY", "3", 4), ("BY * 2", "3", 2):
        (tmp_path / "game.py").write_text(f"{source}def by(): return {helper}\n")
        assert keyturn.solve(keyturn.loads(text, rules=tmp_path / "game.py")).moves == moves


def test_the_methods_of_an_object_are_compiled():
    class Counting:
        MOVES = ("add", "double")

        def __init__(self, goal):
            self.goal = goal

        def start(self, text):
            return keyturn.State(n=int(text))

        def step(self, s, move):
            match move:
                case "add":
                    s.n = self.capped(s.n + 1)
                case _:
                    s.n = self.capped(s.n * 2)

        def capped(self, number):
            return min(number, self.goal + 1)

        def won(self, s):
            return s.n == self.goal

    for goal, route in (6, "add double"), (9, "double double add"):
        search = searched(keyturn.loads("2", rules=Counting(goal)))
        assert (search.route, search.notes) == (route, ())


TAGGED = "from dataclasses import *; T = make_dataclass('T', [('w', int, field(compare=False))], frozen=True)"


@pytest.mark.parametrize(
    ("head", "step"),
    [
        ("pass", "a = s.n\na, b = a + 5, a\ns.n = b + 2"),
        (f"{TAGGED}; A, B = T(1), T(2)", "s.n += A.w * B.w"),
        ("from decimal import Decimal; A, B = Decimal('1'), Decimal('1.0')", "s.n += len(str(B)) - len(str(A))"),
        ("A = type('A', (), {'__lshift__': lambda _, to: to.append(1)})()", "own = [1]\nA << own\ns.n += len(own)"),
        ("pass", "try: s.n += any(1 // (v - 8) for v in {8, 0})\nexcept ZeroDivisionError: s.n += 2"),
        ("pass", "own = [1, 2]\ns.n += max(*own, -own.pop())"),
        ("pass", "own = [2]\nfor v, _ in zip(reversed(own), [own.append(1)]): s.n += v"),
        ("__by, _A__by = 1, 2\nclass A:\n    def by(): return __by", "s.n += A.by()"),
    ],
)
def test_each_of_these_adds_two(game, head, step):
    assert keyturn.solve(game("n=0", f"if s.n > 4: raise Illegal\n{step}", "s.n == 4", "U", head)).route == "UU"


@pytest.mark.parametrize(
    ("head", "step"),
    [
        ("add = lambda r, c, dr, dc: (r + dr, c + dc)", "add(*STEPS[move], *(s.n, 1))"),
        ("from operator import add", "tuple(map(add, STEPS[move], (s.n, 1)))"),
        ("from collections import namedtuple; P = namedtuple('P', 'r c')", "{P(0, 0), P(s.n, 1)} - {P(0, 1)}"),
        (f"{TAGGED}; A = T(1)", "replace(A, w=s.n)"),
        ("A = Grid(['ab'])", "A.find_all({'a', move})"),
    ],
)
def test_ordinary_code_is_compiled(game, head, step):
    search = searched(game("n=0", f"{step}\ns.n += 1", "s.n == 2", "U", head))
    assert (search.route, search.notes) == ("UU", ())


def test_illegal_from_won_is_a_fault(game):
    with pytest.raises(keyturn.LevelError, match="won raised Illegal"):
        keyturn.solve(game("n=0", "pass", "refuse()", head="def refuse(): raise Illegal"))


def test_a_move_may_have_a_number_beyond_16_bits(game):
    step = "r, c = s.at\nif move == '65537': s.at = r, min(c + 1, 3)\nelif c == 3: s.n = 1"
    level = game("grid=Grid(['....']), at=(0, 0), n=0", step, "s.n", list(map(str, range(65538))))
    assert searched(level, round=1).cost == 4


@pytest.mark.parametrize(
    "step",
    [
        "s.items.append(0)\ns.n = 2 * len(s.items)",
        "own = [1]\nown.append(1)\ns.n += len(own)",
        "by = 2\nif s.n > 9: by = 1\ns.n += by",
    ],
)
def test_what_can_change_is_not_folded(game, step):
    level = game("n=0, items=[]", f"if s.n > 4 or len(s.items) > 2: raise Illegal\n{step}", "s.n == 4", "U")
    assert keyturn.solve(level).route == "UU"


@pytest.mark.parametrize("made", ["frozenset([s.n + 8, s.n])", "frozenset((8, 0))", "frozenset([8]) | {s.n}"])
def test_a_frozenset_that_a_move_makes_has_pythons_order(game, made):
    level = game("n=0, first=None", f"for each in {made}:\n    s.first = each\n    break", "s.first == 8", "U")
    assert keyturn.solve(level).route == "U"


@pytest.mark.parametrize(
    ("body", "is_compiled"), [("return self.n + STEPS['D'][0]", True), ("LOG.append(0); return self.n + 1", False)]
)
def test_a_method_is_remembered_only_if_it_changes_nothing(tmp_path, body, is_compiled):
    (tmp_path / "game.py").write_text(
        "from typing import NamedTuple\nfrom keyturn import *\nMOVES, LOG = 'U', []\n"
        f"class Count(NamedTuple):\n    n: int\n    def after(self): {body}\n"
        "def start(text): return State(count=Count(0))\n"
        "def step(s, move): s.count = Count(s.count.after())\n"
        "def won(s): return s.count == (3,)\n"
    )
    search = searched(keyturn.loads("", rules=tmp_path / "game.py"))
    assert (search.route, not search.notes) == ("UUU", is_compiled)


@pytest.mark.parametrize(
    ("head", "step"),
    [
        ("def g(pair): yield pair; pair[0] = 2; yield pair", "s.n = len(dict(g([1, 0])))"),
        pytest.param(
            "def bump(s): s.n = 2",
            "def inner(v: bump(s)): pass",
            marks=pytest.mark.skipif("sys.version_info >= (3, 14)", reason="annotations are evaluated only on demand"),
        ),
        ("T = type('T', (tuple,), {'__getitem__': lambda *_: ()})([2])", "for _, s.n in zip([0], T): pass"),
    ],
)
def test_what_a_stand_in_would_get_wrong_is_left_to_python(game, head, step):
    assert keyturn.solve(game("n=0", step, "s.n == 2", "U", head)).route == "U"
