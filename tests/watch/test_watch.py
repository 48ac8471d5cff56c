"""`keyturn watch` without a browser: what it prints, what it checks again, and whom it answers."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from systems import IS_WINDOWS, posix
from watching import PATIENCE, Watch, save, wait_until

import keyturn
from keyturn.formats.options import Options
from keyturn.model.result import Limits
from keyturn.watch import playing
from keyturn.watch.checking import Request, check, read_file
from keyturn.watch.inputs import Input
from keyturn.watch.verdict import Verdict

RULES = """
from keyturn import State
import stride

MOVES = "R"
print("rules may print")

def start(text):
    return State(at=0, goal=int(text))

def step(s, move):
    s.at = min(s.at + stride.SIZE, s.goal)

def won(s):
    return s.at == s.goal
"""


def is_alive(process):
    """Where nothing collects an orphan, it stays as a zombie."""
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@posix
def test_saves_of_every_kind(tmp_path, run):
    levels = tmp_path / "levels"
    save(levels / "a.txt", "0..1")
    save(levels / "b.in", "1 2\n01\n1 3\n0.1")
    with Watch(tmp_path, "--json", "levels") as watch:
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[-\w]{40,}/", watch.address)
        checked = map(json.loads, run("check", "--json", "levels").stdout.splitlines())
        assert watch.verdicts(3) == {each["level"]: each for each in checked}
        save(levels / "b.in", "1 2\n01\n1 5\n0...1")
        assert watch.moves(1) == {"levels/b.in#2": 4}
        (levels / "a.txt").write_text("")  # which no longer looks like a level
        assert watch.error().startswith("levels/a.txt")
        save(levels / "deep" / "er" / "c.txt", "01")
        assert watch.moves(1) == {"levels/deep/er/c.txt": 1}
        rows = watch.rows_once(bool)
        assert rows["levels/a.txt"]["stamp"] == "BROKEN" and rows["levels/b.in#2"]["change"] == "2 to 4 moves"
        assert rows["levels/b.in#1"]["save"] == 0
        save(levels / "a.txt", "0..1")
        assert watch.moves(1) == {"levels/a.txt": 3}
        shutil.rmtree(levels / "deep")
        assert watch.error() == "levels/deep/er/c.txt: it is gone"
        workers = psutil.Process(watch.process.pid).children()
        assert watch.interrupt() == (130, [], [])
    assert workers and not any(map(is_alive, workers))


def test_a_save_checks_only_what_the_file_feeds(tmp_path, examples):
    shutil.copytree(examples / "editors", tmp_path / "game")
    save(tmp_path / "game" / "plain.in", "0.1")

    def checked_after(name, change):
        before = max(row["save"] for row in watch.rows_once(is_idle).values())
        save(path := tmp_path / "game" / name, change(path.read_text("utf-8")))
        rows = watch.rows_once(lambda rows: any(row["save"] > before for row in rows.values()) and is_idle(rows))
        return {name.removeprefix("game/"): row["stamp"] for name, row in rows.items() if row["save"] > before}

    def is_idle(rows):
        return len(rows) == 5 and not any(row["isChecking"] for row in rows.values())

    with Watch(tmp_path, "game") as watch:
        assert checked_after("door.tx", lambda text: "<" + text) == {"crypt.tmx": "BROKEN"}
        assert checked_after("door.tx", lambda text: text[1:]).keys() == {"crypt.tmx"}
        assert checked_after("plain.in", lambda text: "0#1") == {"plain.in": "FAIL"}


def test_a_slip_in_the_mapping_is_told_until_it_is_mended(tmp_path):
    mapping = 'format = 1\nunmatched = "floor"\n[[match]]\nwhere = { char = "S" }\ntile = { type = "start" }\n'
    mapping += '[[match]]\nwhere = { char = "E" }\ntile = { type = "exit" }\n[levels.celar]\npar = 9\n'
    save(tmp_path / "cellar.txt", "S_E\nEEE\n")
    save(tmp_path / "keyturn.toml", mapping)
    save(tmp_path / "broken.in", "")
    with Watch(tmp_path, ".") as watch:
        assert watch.line().endswith("cellar.txt: 1 move") and watch.line().startswith("  assumed: ")
        while "did you mean 'cellar'" not in watch.error():
            pass
        save(tmp_path / "keyturn.toml", mapping.replace("celar", "cellar"))
        assert watch.line().endswith("cellar.txt: 1 move (it now fails)") and "par is 9" in watch.line()
        wait_until(lambda: json.loads(watch.request("changes?since=-1")[1])["remarks"] == [])


def test_what_a_reading_depends_on(tmp_path, examples, monkeypatch):
    shutil.copytree(examples / "editors", tmp_path / "game")
    monkeypatch.chdir(tmp_path)
    options = Options()

    def is_read_again(change):
        stamps = read_file("game/crypt.tmx", options).stamps
        change()
        return any(each.stamp() != stamp for each, stamp in stamps.items())

    for name in "dungeon.tsx", "door.tx", "keyturn.toml", "new.tiled-project":
        path = tmp_path / "game" / name
        assert is_read_again(lambda path=path: save(path, (path.read_text("utf-8") if path.exists() else "{}") + "\n"))
    assert not is_read_again(lambda: save(tmp_path / "game" / "sluice.tmj", "{"))
    assert is_read_again((tmp_path / "game" / "keyturn.toml").unlink)
    assert is_read_again(lambda: save(tmp_path / "keyturn.toml", "format = 1"))
    assert is_read_again((tmp_path / "game" / "door.tx").unlink)
    assert is_read_again(lambda: shutil.copy(examples / "editors" / "door.tx", tmp_path / "game"))


def test_rules_that_are_broken_hang_or_crash_end_nothing(tmp_path):
    save(tmp_path / "game.py", "open('running', 'w').close()\nwhile True: pass")
    save(tmp_path / "stride.py", "SIZE = 1")
    save(tmp_path / "levels" / "a.txt", "6")
    save(tmp_path / "pickle.py", "raise SystemExit('a file in the current folder was run')")
    with Watch(tmp_path, "--rules", "game.py", "levels") as watch:
        wait_until((tmp_path / "running").exists)
        save(tmp_path / "game.py", RULES)
        assert watch.line().endswith("a.txt: cost 6")
        save(tmp_path / "stride.py", "SIZE = 2")
        assert watch.line().endswith("a.txt: cost 3 (cost 6 to 3)")
        save(tmp_path / "game.py", RULES + "def")
        assert "it is not valid Python" in watch.error()
        save(tmp_path / "game.py", "import os; os._exit(7)")
        assert "ended with status 7" in watch.error()
        save(tmp_path / "game.py", RULES.replace("    s.at = min", "    while True: pass\n    s.at = min"))
        assert "still being checked" in watch.error()
        save(tmp_path / "game.py", RULES.replace("stride.SIZE", "3"))
        before = files_under(tmp_path)
        assert watch.line().endswith("a.txt: cost 2 (cost 3 to 2)")
    assert files_under(tmp_path) == before and not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize("line", ["from engine import stride", "sys.path.insert(0, 'engine'); import stride"])
def test_a_worker_keeps_no_module_of_the_game(tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    save(tmp_path / "game.py", RULES.replace("import stride", f"import sys; {line}"))
    save(tmp_path / "a.txt", "6")
    options, module = Options(rules="game.py"), tmp_path / "engine" / "stride.py"
    for size in 1, 2:
        save(module, f"SIZE = {size}")
        reading = read_file("a.txt", options)
        assert check(reading.levels["a.txt"], Request([], options, Limits()), Limits()).report.cost == 6 // size
    module.unlink()
    reading = read_file("a.txt", options).after(reading)
    assert reading.errors and Input(str(module)) in reading.stamps


@posix
def test_mishaps_end_nothing_and_lose_no_level(tmp_path):
    save(tmp_path / "a.in", "01")
    save(tmp_path / "s.sok", collection := "; draft\n####\n#$.#\n####\n\n; old\n#####\n#@$.#\n#####\n")
    with Watch(tmp_path, ".") as watch:
        assert {watch.line(), watch.line()} == {"PASS ./a.in: 1 move", "PASS ./s.sok#old: 1 move"}
        save(tmp_path / "s.sok", collection.replace("old", "new"))
        assert "./s.sok#old" not in watch.rows_once(lambda rows: "./s.sok#new" in rows)
        (tmp_path / "s.sok").unlink()
        save(tmp_path / "settings.toml", "")  # which may become a level
        watch.rows_once(lambda rows: "./settings.toml" in rows)
        save(tmp_path / "settings.toml", "volume = 3")
        watch.rows_once(lambda rows: rows.keys() == {"./a.in"})
        save(tmp_path / "keyturn.toml", "exclude = [")
        wait_until(lambda: json.loads(watch.request("changes?since=-1")[1])["remarks"])
        assert watch.rows_once(lambda _: True).keys() == {"./a.in"}
        for worker in (workers := psutil.Process(watch.process.pid).children()):
            worker.kill()
        psutil.wait_procs(workers, PATIENCE)
        (tmp_path / "keyturn.toml").unlink()
        with suppress(OSError):  # not every file system takes such a name
            (tmp_path / os.fsdecode(b"caf\xe9.png")).touch()
        save(tmp_path / "b.in", "0.1")
        assert "PASS ./b.in: 2 moves (new)" in iter(watch.line, None)


def test_a_hard_level_delays_no_other_and_is_only_printed_at_the_users_limit(tmp_path):
    endless = RULES.replace("import stride", "").replace("min(s.at + stride.SIZE, s.goal)", "s.at + 1")
    save(tmp_path / "game.py", endless.replace("s.at + 1", "s.at + 1 + 0 * sum(range(9999))"))
    for name in "ab":
        save(tmp_path / "levels" / f"{name}.txt", "-1")
    with Watch(tmp_path, "--json", "--rules", "game.py", "levels/a.txt", "levels/b.txt", "--time-limit", 1.5) as watch:
        assert "still being checked" in watch.error()
        save(tmp_path / "levels" / "a.txt", "4")
        verdicts = watch.verdicts(2)
        if len(verdicts) < 2 or verdicts["levels/a.txt"]["moves"] is None:  # the limit came before the save was read
            verdicts |= watch.verdicts(1)
    assert verdicts["levels/a.txt"]["moves"] == 4
    assert verdicts["levels/b.txt"]["status"] == "limit" and "of 1.5 s" in verdicts["levels/b.txt"]["reason"]


def test_only_its_own_pages_are_answered(tmp_path):
    save(tmp_path / "a.in", "0.1")
    save(tmp_path / "secret.txt", "secret")
    with Watch(tmp_path, "a.in") as watch:
        assert watch.line() == "PASS a.in: 2 moves"
        own, token = f"127.0.0.1:{watch.parts.port}", watch.parts.path
        assert watch.request("", Origin=f"http://{own}")[0] == watch.request("", Host="localhost:9")[0] == 200
        for path in "/", "/level?id=0", f"/x{token[1:]}", f"{token[:-2]}/", "/%ff":
            assert watch.request(path)[0] == 403
        for host in "example.test", f"{own}.example.test", f"example.test:{watch.parts.port}", "":
            assert watch.request("", Host=host)[0] == 403
        for origin in "null", "http://example.test", "http://127.0.0.1:1", f"http://{own}.example.test":
            assert watch.request("outlook?id=0&version=1&safe=0&patient=0", "R", Origin=origin)[0] == 403
        for path in "secret.txt", "a.in", "../secret.txt", "level?id=1", "level?id=-1":
            assert watch.request(path)[0] == 404
        assert watch.request("level?id=secret.txt")[0] == 400
        assert watch.request("outlook?id=0&version=0&safe=0&patient=0", "R")[0] == 409
        assert watch.request("view?id=0&version=1", "R")[0] == 422
        status, words = watch.request("outlook?id=0&version=1&safe=0&patient=0", "L")
        assert status == 422 and "is illegal" in words
        sockets = psutil.net_connections() if IS_WINDOWS else psutil.Process(watch.process.pid).net_connections("all")
        listening = [each for each in sockets if each.status == "LISTEN"]
        if IS_WINDOWS:  # where the process is only the command's launcher
            listening = [each for each in listening if each.laddr.port == watch.parts.port]
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_workers_end_when_the_command_is_killed(tmp_path):
    save(
        tmp_path / "game.py",
        RULES.replace("import stride", "").replace("    s.at = min", "    while True: pass\n    s.at = min"),
    )
    save(tmp_path / "a.txt", "6")
    with Watch(tmp_path, "--rules", "game.py", "a.txt") as watch:
        assert "still being checked" in watch.error()
        workers = psutil.Process(watch.process.pid).children()
    assert workers
    wait_until(lambda: not any(map(is_alive, workers)))


def test_bad_usage(run, tmp_path):
    save(tmp_path / "a.in", "01")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            ("-",): "standard input",
            ("b.in",): "b.in: cannot be watched",
            ("a.in", "--port", 70000): "not a port",
        }
        cases |= {("a.in", "--rules", "x.py"): "x.py", ("a.in", "--port", taken.getsockname()[1]): "cannot listen"}
        for words, cause in cases.items():
            done = run("watch", "--no-browser", *words)
            assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_solve_and_check_import_no_server(tmp_path):
    save(tmp_path / "a.in", "01")
    commands = "main(['solve', 'a.in']); main(['check', 'a.in'])"
    program = f"import sys; from keyturn.cli import main; {commands}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=PATIENCE
    )
    assert "keyturn.checker" in done.stdout and not re.search("starlette|uvicorn|watchfiles|keyturn.watch", done.stdout)


LEGEND = {">": {"type": "one-way", "direction": "right"}, "k": {"type": "key", "name": "k", "required": True}}


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        ("1..0", "1.0>.", "3 to 2 moves; a new soft-lock"),
        ("10>.", "1.0", "1 to 2 moves; the soft-lock is gone"),
        ("10>.", "1#0", "it can no longer be won"),
        ("1#0", "10", "it can now be won"),
        ("1k0", "1.0k", "a new bypass"),
        ("1.0kk", "1k0", "2 bypasses are gone"),
        ("10", "01", "the same verdict"),
    ],
)
def test_words_for_a_change(before, after, words):
    old, new = (Verdict(keyturn.check(keyturn.Level.from_rows([row], LEGEND)), False) for row in (before, after))
    assert new.describe_change(old) == words


def test_the_solver_finds_the_move_that_lost(tmp_path):
    save(path := tmp_path / "a.toml", keyturn.dumps(keyturn.Level.from_rows(["1.0...>...."], LEGEND)))
    (parcel,) = read_file(str(path), (options := Options())).levels.values()
    subject = playing.Subject(parcel, check(parcel, Request([], options, Limits()), Limits()).report)
    assert subject.report.faults
    for safe in -1, 0, 3:
        assert playing.outlook(subject, "RRRRRRRL", safe, Limits()) == {"status": "lost", "back": 3, "isSafe": True}
    found = playing.outlook(subject, "R", 0, Limits())
    assert found == {"status": "winnable", "way": [*"LLL"], "left": "3", "isBest": True}


def test_a_player_who_joins_the_best_route_of_own_rules_needs_no_search(examples, monkeypatch):
    options = Options(rules=str(examples / "roller.py"))
    (parcel,) = read_file(str(examples / "roller" / "hall.txt"), options).levels.values()
    subject = playing.Subject(parcel, report := check(parcel, Request([], options, Limits()), Limits()).report)
    monkeypatch.delattr(playing, "solve_batch")
    first = report.route[0]
    back = {"D": "U", "R": "L"}[first]
    found = playing.outlook(subject, [first, back, first], -1, Limits())
    assert found == {"status": "winnable", "way": [*report.route[1:]], "left": str(report.cost - 1), "isBest": True}
