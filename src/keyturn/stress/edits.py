"""Ways to make a level smaller or plainer, the boldest first. They need not leave it legal."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from keyturn.generator.sketch import Sketch

Edit = Callable[[], Sketch]

_SMALL = 100  # cells, up to which every single change is tried
_PATCHES = 32  # into which a larger level is cut, at most


def weight(sketch: Sketch) -> tuple[int, int, int, str]:
    """What shrinking lowers: cells, then things, then walls, then the letters used."""
    busy = len(sketch.cells) - sketch.cells.count(sketch.judge.blank)
    walls = sketch.cells.count("#" if sketch.judge.start else "B")
    return len(sketch.cells), busy - walls, walls, sketch.cells.lower()


def cuts(sketch: Sketch) -> Iterator[Edit]:
    """Take out rows or columns."""
    for length in _halvings(max(sketch.height, sketch.width) - 1):
        for cut, lines in ((_without_rows, sketch.height), (_without_columns, sketch.width)):
            for first, rescue in product(range(0, lines if length < lines else 0, length), (False, True)):
                yield partial(cut, sketch, first, first + length, rescue)


def crossed_cuts(sketch: Sketch) -> Iterator[Edit]:
    """Take out a row and a column at once."""
    if len(sketch.cells) <= _SMALL and min(sketch.height, sketch.width) > 1:
        for row, column in product(range(sketch.height), range(sketch.width)):
            yield partial(_without_columns, _without_rows(sketch, row, row + 1, True), column, column + 1, True)


def letters(sketch: Sketch) -> Iterator[Edit]:
    """Take out a key and its doors, or give them an earlier letter."""
    known = sketch.judge.letters
    used = [letter for letter in known if letter in sketch.cells.lower()]
    for letter in reversed(used):
        last = used[-1] if sketch.judge.pairs_keys else letter  # takes over the letter, so that there is no gap
        for ground in ("..", ".#"):
            yield partial(_swapped, sketch, _pair(last) + _pair(letter), _pair(letter) + ground)
        for earlier in known[: known.index(letter)]:
            yield partial(_swapped, sketch, _pair(letter) + _pair(earlier), _pair(earlier) + _pair(letter))


def tiles(sketch: Sketch) -> Iterator[Edit]:
    """Clear patches of cells, then single ones."""
    area = len(sketch.cells)
    for length in _halvings(area):
        if area <= _SMALL or length * _PATCHES >= area:
            for first in range(0, area, length):
                yield partial(_cleared, sketch, first, first + length)
    things = [cell for cell, tile in enumerate(sketch.cells) if tile not in ".#"]
    for cell, tile in product(things[:_SMALL], ".#" if sketch.judge.start else "AB"):
        yield partial(Sketch, sketch.judge, sketch.width, sketch.cells[:cell] + tile + sketch.cells[cell + 1 :])


def _halvings(length: int) -> Iterator[int]:
    while length > 1:
        yield (length := (length + 1) // 2)
    yield 1


def _pair(letter: str) -> str:
    return letter + letter.upper()


def _swapped(sketch: Sketch, before: str, after: str) -> Sketch:
    return sketch._replace(cells=sketch.cells.translate(str.maketrans(before, after)))


def _cleared(sketch: Sketch, first: int, end: int) -> Sketch:
    judge = sketch.judge
    kept = judge.start + judge.exit + (_pair(judge.letters) if judge.pairs_keys else "")
    patch = "".join(tile if tile in kept else judge.blank for tile in sketch.cells[first:end])
    return sketch._replace(cells=sketch.cells[:first] + patch + sketch.cells[end:])


def _without_rows(sketch: Sketch, first: int, end: int, rescue: bool) -> Sketch:
    """With `rescue`, the things in those rows move to the nearest cells that hold nothing."""
    first, end, width = first * sketch.width, end * sketch.width, sketch.width
    kept = list(sketch.cells[:first] + sketch.cells[end:])
    things = [(at, tile) for at, tile in enumerate(sketch.cells[first:end]) if tile not in ".#"]
    if rescue and sketch.judge.start and len(things) <= 16:
        edge = min(first, len(kept) - width)
        for at, thing in things:
            row, column = divmod(edge + at % width, width)
            near = range(max(edge - 2 * width - 16, 0), min(edge + 3 * width + 16, len(kept)))
            free = [(abs(to // width - row) + abs(to % width - column), to) for to in near if kept[to] in ".#"]
            if free:
                kept[min(free)[1]] = thing
    return sketch._replace(cells="".join(kept))


def _without_columns(sketch: Sketch, first: int, end: int, rescue: bool) -> Sketch:
    return _without_rows(sketch.transposed(), first, end, rescue).transposed()
