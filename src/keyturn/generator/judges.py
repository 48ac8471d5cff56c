"""What each judge's tests may hold."""

from typing import NamedTuple

LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Judge(NamedTuple):
    format: str
    least_side: int
    most_side: int
    least_keys: int = 0
    most_keys: int = 0
    start: str = ""  # the letters for these, where the format has them
    exit: str = ""
    blank: str = "."  # the plainest cell

    @property
    def letters(self) -> str:
        return LETTERS[: self.most_keys]

    @property
    def pairs_keys(self) -> bool:
        """Whether the keys are the first letters, each once and with exactly one door."""
        return self.format == "collect"

    def cells_for(self, keys: int) -> int:
        """The fewest cells that hold a level with so many keys."""
        return len(self.start + self.exit) + keys * (2 if self.pairs_keys else 1)

    def accepts(self, width: int, cells: str) -> bool:
        if not all(self.least_side <= side <= self.most_side for side in (width, len(cells) // max(width, 1))):
            return False
        if not self.start:
            return not cells.strip("ABCD")
        if cells.count(self.start) != 1 or self.exit not in cells:
            return False
        rest = cells.translate(dict.fromkeys(map(ord, ".#" + self.start + self.exit)))
        if not self.pairs_keys:
            return not rest.strip(self.letters + self.letters.upper())
        keys = self.letters[: len(rest) // 2]
        return bool(keys) and "".join(sorted(rest)) == keys.upper() + keys


JUDGES = {
    judge.format: judge
    for judge in (
        Judge("boj1194", 1, 50, 0, 6, start="0", exit="1"),
        Judge("boj1473", 2, 7, blank="A"),
        Judge("collect", 1, 30, 1, 6, start="@"),
    )
}
