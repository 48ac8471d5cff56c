"""Which levels a program meets, in which order. It depends on the seed alone.

Levels come in short rounds, each of which takes every style from tiny to full size. So even a program that is slow to
start meets the largest levels within its first hundred runs.
"""

from collections.abc import Iterator
from contextlib import suppress

from keyturn.generator.chance import Chance
from keyturn.generator.judges import Judge
from keyturn.generator.maker import make
from keyturn.generator.request import THIN, Request, RequestError
from keyturn.generator.sketch import Sketch
from keyturn.generator.styles import STYLES

_SIDES = {"boj1194": (3, 4, 5, 7, 14, 50), "boj1473": (3, 4, 5, 6, 7), "collect": (3, 4, 5, 6, 8, 12, 30)}
_SMALL = 64  # cells, up to which it pays to choose among several levels
_CHOICES = 6


def rounds(judge: Judge, chance: Chance) -> Iterator[tuple[str, Sketch]]:
    """Levels without end, each with the name of its style."""
    while True:
        yield from _round(judge, chance)


def smaller_than(sketch: Sketch, chance: Chance, tries: int) -> Iterator[Sketch]:
    """Small levels that have nothing to do with this one, the smallest first."""
    judge = sketch.judge
    sides = range(judge.least_side, min(judge.most_side, 12) + 1)
    most = min(len(sketch.cells) - 1, 16)
    sizes = [(height, width) for height in sides for width in sides if height * width <= most]
    drawn = [chance.pick(sizes) for _ in range(tries if sizes else 0)]
    for size in sorted(drawn, key=lambda size: size[0] * size[1]):
        with suppress(RequestError):
            yield _telling(Request(judge, size, solvable=chance.pick((None, True))), chance)


def _round(judge: Judge, chance: Chance) -> Iterator[tuple[str, Sketch]]:
    for side in _SIDES[judge.format]:
        for style in [*STYLES[judge.format], "thin"]:
            request = Request(judge, _size(judge, style, side, chance), style=style)
            with suppress(RequestError):  # the style does not fit the size
                yield style, _telling(request._replace(solvable=chance.pick((None, True, True))), chance)
    for solvable in (True, False):
        yield "full", make(Request(judge, style="full", solvable=solvable), chance)
        yield "largest", make(Request(judge, style="largest", solvable=solvable), chance)


def _size(judge: Judge, style: str, side: int, chance: Chance) -> tuple[int, int]:
    if style == "thin":
        one, other = chance.between(judge.least_side, THIN), min(chance.between(side, 2 * side), judge.most_side)
    elif side == judge.most_side and (style == "long" or chance.one_in(2)):
        one, other = side, side
    else:
        one, other = chance.between(max(judge.least_side, side // 2), side), side
    return (one, other) if chance.one_in(2) else (other, one)


def _telling(request: Request, chance: Chance) -> Sketch:
    """Often the one of several levels with the longest route, since that one has the most in it to get wrong."""
    request.check()
    height, width = request.size or (0, 0)
    style = STYLES[request.judge.format].get(request.style or "")
    is_built_hard = style is not None and style.wants_route and not request.judge.start
    choices = 1 if height * width > _SMALL or is_built_hard or not request.solvable else chance.between(1, _CHOICES)
    return max((make(request, chance) for _ in range(choices)), key=Sketch.answer)
