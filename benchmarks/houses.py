"""Level files such as a designer draws: sixteen chambers with many things in them, from a seed.

usage: python -m benchmarks.houses FAMILY COUNT SEED
"""

import random
import sys

from benchmarks.families import STEPS, Grid, pick

CHAMBERS, PITCH = 4, 6
SIDE = CHAMBERS * PITCH + 1
FAMILIES = {
    "coins": "the last door needs every coin",
    "toll": "the last door needs five of the coins, and there is a ledge",
    "gems": "every gem must be picked up, and there is a pair of portals",
    "keys": "each key opens one of a row of doors, and there is a ledge",
    "levers": "each lever opens one of a row of gates",
    "closets": "small keys are spent on closets that nobody needs, and one more on the last door",
    "cellar": "a ledge drops into a cellar whose door needs five coins; only two lie there",
}


class House:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.legend: dict[str, str] = {}
        self.grid: Grid = [["." if row % PITCH and col % PITCH else "#" for col in range(SIDE)] for row in range(SIDE)]
        trail, joined = [(0, 0)], {(0, 0)}
        while trail:
            row, col = trail[-1]
            ways = [(row + dr, col + dc) for dr, dc in STEPS if 0 <= row + dr < CHAMBERS and 0 <= col + dc < CHAMBERS]
            fresh = [way for way in ways if way not in joined]
            options = fresh or ways
            to = options[pick(rng, len(options))]
            if fresh or rng.random() < 0.3:
                self.grid[(row + to[0] + 1) * PITCH // 2][(col + to[1] + 1) * PITCH // 2] = "."
            trail = [*trail, to] if fresh else trail[:-1]
            joined.add(to)

    def tile(self, fields: str) -> str:
        return self.legend.setdefault(fields, chr(0x100 + len(self.legend)))

    def drop(self, char: str) -> None:
        """Put char on a random floor cell that is in line with no doorway."""
        while True:
            row, col = pick(self.rng, SIDE), pick(self.rng, SIDE)
            if row % 3 and col % 3 and self.grid[row][col] == ".":
                self.grid[row][col] = char
                return

    def add_ledge(self) -> None:
        """A second way, downwards only, between two chambers."""
        self.grid[2 * PITCH][1] = self.tile('type = "one-way", direction = "down"')

    def add_closets(self, count: int) -> None:
        door = self.tile('type = "door", key = "small", spends = true')
        self.grid = [["#"] * SIDE, ["#"] * SIDE, *self.grid, ["#"] * SIDE, ["#"] * SIDE]
        places = [(row, col, out) for row, out in ((2, -1), (SIDE + 1, 1)) for col in range(1, SIDE, 2)]
        for row, col, out in places[:count]:
            self.grid[row][col], self.grid[row + out][col] = door, "."

    def text(self, way_out: str, goal: str = "exit") -> str:
        rows = ["".join(row) + "#" * (len(way_out) + 2) for row in self.grid]
        middle = len(rows) // 2 + 3
        rows[middle] = rows[middle][: SIDE - 1] + "." + way_out + "1#"
        legend = "".join(f'"{char}" = {{ {fields} }}\n' for fields, char in self.legend.items())
        return f"format = 1\ngoal = \"{goal}\"\nmap = '''\n" + "\n".join(rows) + f"\n'''\n\n[legend]\n{legend}"


def level(family: str, count: int, seed: int, toll: int = 5) -> str:
    """`toll` is the number of coins that the door of a `toll` or `cellar` house needs."""
    house = House(random.Random(f"{family}-{count}-{seed}"))
    house.drop("0")
    if family in ("toll", "keys"):
        house.add_ledge()
    if family in ("coins", "toll", "cellar"):
        coin = house.tile('type = "key", name = "coin"')
        for _ in range(count):
            house.drop(coin)
        door = house.tile(f'type = "door", key = "coin", count = {count if family == "coins" else toll}')
        if family == "cellar":
            return house.text(house.tile('type = "one-way", direction = "right"') + coin + coin + door)
        return house.text(door)
    if family == "closets":
        for _ in range(count + 1):
            house.drop(house.tile('type = "key", name = "small"'))
        house.add_closets(count)
        return house.text(house.tile('type = "door", key = "small", spends = true'))
    opener, barrier = ("switch", 'gate", switch') if family == "levers" else ("key", 'door", key')
    for number in range(count):
        house.drop(house.tile(f'type = "{opener}", name = "n{number}"'))
    if family == "gems":
        for _ in range(2):
            house.drop(house.tile('type = "portal", name = "mirror"'))
        return house.text("", "all-keys")
    return house.text("".join(house.tile(f'type = "{barrier} = "n{number}"') for number in range(count)))


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in FAMILIES:
        sys.exit(f"{__doc__}\n" + "\n".join(f"{name}: {what}" for name, what in FAMILIES.items()))
    sys.stdout.write(level(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
