"""Levels that no kernel finishes soon, for the tests of limits."""

from strategies import LEGEND, level_file

from benchmarks import families


def crowded():
    rows = families.level("scatter", 120, 1, 26).split()[2:]
    rows[40:] = [row.replace("A", "a").replace("B", "b") for row in rows[40:]]
    return "\n".join(rows)


def gears():
    rows = [row.translate(str.maketrans("ABCD", "+x|-")) for row in families.level("sparse", 100, 8).split()[2:]]
    return level_file(["k" + rows[0][1:], *rows[1:]], LEGEND, start=[0, 1], exits=[[99, 99]])


HARD = {
    "keys": families.level("scatter", 60, 1, 26),
    "crowd": crowded(),
    "walkers": "\n".join(families.level("scatter", 60, 1, 26).split()[4:]).replace("0", "@").replace(".", "@", 3),
    "rooms": families.level("sparse", 100, 8),
    "mixed": gears(),
}
