"""The games that a collection saves in its notes, and which of them is a level's `solution`."""

import re
from contextlib import suppress
from typing import NamedTuple

from keyturn.formats.sokoban.runs import RunError, expanded
from keyturn.model.level import Level, unchecked

LONGEST_WORD = 5  # characters of a title or a name that is spelled like moves, such as "Lulu" or "3D"

_MOST_MOVES = 1_000_000
_NOT_MOVES = re.compile(r"[^lurdLURD0-9()\[\]{}<>*\s]")
_IGNORED = re.compile(r"\s|\*|\{\s*\}")  # `*` marks how far a player had replayed it; `{}` keeps the first pusher
_SOLUTION = re.compile(r"(?i)(?!no |partial |unfinished |incomplete |wrong )(?:\w+ )?solution\b")
_HEADING_END = re.compile(r"(?:/\w++)?[\s\d/#]*+(?:\(.*\)\s*)?:?")  # after "Solution": "/Moves 230/97 (by me):"


class SavedGame(NamedTuple):
    is_called_solution: bool
    lines: list[str]


def is_moves(line: str) -> bool:
    """A long word with a stray character counts, so that a solution with a typo fails and is not taken for a note."""
    if not re.search("[lurdLURD]", line) or re.fullmatch(r"[LURD] ?\d+", line):  # "L2" is a title
        return False
    return len(_NOT_MOVES.findall(line)) <= (0 if " " in line else len(line) // 10)


def saved_games(notes: list[list[str]]) -> list[list[SavedGame]]:
    """For each board. They follow it, unless there is a solution above the first board and none under the last."""
    games = list(map(_games_in, notes))
    if any(game.is_called_solution for game in games[0]) and not games[-1]:
        return games[:-1]
    return games[1:]


def _games_in(lines: list[str]) -> list[SavedGame]:
    """Each is adjacent lines of moves. Its title is the line before them, or stands before a colon in the first."""
    games: list[SavedGame] = []
    title, is_open = "", False
    for line in (line.strip().lstrip("; ") for line in lines):
        before, colon, after = line.rpartition(":")
        if colon and _SOLUTION.match(before) and is_moves(after.strip()):
            title, line, is_open = before, after.strip(), False
        if not line:
            is_open = False
        elif is_open and (is_moves(line) or (not _NOT_MOVES.search(line) and ")" in line)):
            games[-1].lines.append(line)
        elif is_open := is_moves(line):
            games.append(SavedGame(_is_called_solution(title, line), [line]))
            title = ""
        else:
            title = line
    return games


def _is_called_solution(title: str, moves: str) -> bool:
    """After a note that only mentions a solution, a short word is not one: "Solution format: LURD"."""
    if not (called := _SOLUTION.match(title)):
        return False
    return len(moves) > LONGEST_WORD or _HEADING_END.fullmatch(title, called.end()) is not None


def with_solution(level: Level, games: list[SavedGame]) -> Level:
    """Its solution is a game that is called one and does not win, for `check` to report, or else the shortest win."""
    if not games:
        return level
    wins, failures = [], []
    for game in games:
        route = _IGNORED.sub("", "".join(game.lines))
        if route.startswith(("[", "<")):  # played in reverse, by pulling
            continue
        with suppress(RunError):  # then it fails at its first digit or bracket
            route = expanded(route, _MOST_MOVES)
        if (length := _moves_to_win(level, route)) is None:
            failures += [route] * game.is_called_solution
        elif length:
            wins.append(route[:length])
    solution = failures[0] if failures else min(wins, key=len, default=None)
    settings = level.settings.replace(solution=solution)
    return unchecked(level.width, level.cells, level.legend, level.starts, settings, level.name)


def _moves_to_win(level: Level, route: str) -> int | None:
    """Sokoban programs let a player go on after the win."""
    from keyturn.rules.replay import Replay, rules_of

    replay = Replay(rules_of(level), re.split("[^lurdLURD]", route, maxsplit=1)[0])
    replay.verdict()
    return replay.moves if replay.is_won else None
