"""Run-length encoding, which boards and moves share."""

import re

_DEEPEST_GROUP = 8  # of brackets
_RUN = re.compile(r"([0-9]*)((?<![0-9])[^0-9()]+|[^0-9])")  # a count and a character, or characters without one


class RunError(Exception):
    """Text that is not valid run-length encoding."""


class TooLongError(RunError):
    """Text that would expand past its limit."""


def expanded(text: str, room: int) -> str:
    """Nothing is expanded past `room` characters.

    >>> expanded("3#2(-$)", 100)
    '###-$-$'
    """
    if text[-1:].isdigit() or text.count("(") > text.count(")"):
        raise RunError("the run-length encoding ends in the middle of a run")
    groups: list[tuple[int, list[str]]] = [(1, [])]
    for digits, char in map(re.Match.groups, _RUN.finditer(text)):
        count = int(digits.lstrip("0")[:10] or 0) if digits else 1
        if not count or (char == ")" and (digits or len(groups) == 1)) or (char == "(" and groups[_DEEPEST_GROUP:]):
            raise RunError(f"{digits[:20] + char!r} is wrong in run-length encoding")
        if char == "(":
            groups.append((count, []))
            continue
        if char == ")":
            count, parts = groups.pop()
            char = "".join(parts)
            room += len(char)
        if (room := room - count * len(char)) < 0:
            raise TooLongError
        groups[-1][1].append(char * count)
    return "".join(groups[0][1])
