"""The styles of levels of turning rooms."""

from collections.abc import Callable

from keyturn.generator import habits, terrain
from keyturn.generator.canvas import Canvas
from keyturn.generator.sketch import Sketch

_TURNED = str.maketrans("CD", "DC")
_MIXES = ("ABCD", "AABCCDD", "AAABCD", "AAAABCCCDDD")
_TANGLES = (  # of about 60 moves, from `_lengthen` run for longer than a user would wait
    "DCDDCDA ADDDACD ADDDCCA BADDCAC DACDACB ADCACAD ADDDCDD",
    "ACDCCDA BAADBAD ACCCCCA CCCAAAB ACDCCAC DCACDDA CACDABC",
    "DCDCDCA CACDDAD ACDCDDA CCAACCB DACCADB ADDCACB DABDDAD",
    "DCDCDCA BADCDCA ACDDDAD CDCDCDB ACCDCCA CDACDAC DAAAABC",
)


def hall(canvas: Canvas) -> None:
    canvas.fill(canvas.chance.pick(("AAAAAABCD", "AAACD")))


def scatter(canvas: Canvas) -> None:
    canvas.fill(canvas.chance.pick(_MIXES))


def corridors(canvas: Canvas) -> None:
    canvas.fill(canvas.chance.pick(("ACD", "ACCDD", "ACCCCDDDD")))


def largest(canvas: Canvas) -> None:
    """Every room can be reached with every turning, and the exit perhaps not at all."""
    canvas.fill("AAAACD")
    canvas.cells[0] = ord("A")
    if canvas.area > 1 and canvas.chance.one_in(2):
        canvas.cells[-1] = ord("B")


def long(canvas: Canvas) -> None:
    """A snake or a known tangle, made longer still where it is small enough to be solved at once."""
    if (canvas.height, canvas.width) == (7, 7) and canvas.chance.one_in(2):
        tangle = Sketch(canvas.judge, 7, canvas.chance.pick(_TANGLES).replace(" ", ""))
        _embed(canvas, _mirrored(tangle) if canvas.chance.one_in(2) else tangle)
        _lengthen(canvas, 20)
        return
    canvas.fill("CD")
    terrain.snake(canvas, "B", "A")
    if canvas.height % 2 == 0:
        canvas.cells[-canvas.width :] = b"A" * canvas.width
    for first in range(0, canvas.area, 2 * canvas.width):
        canvas.cells[first] = canvas.cells[first + canvas.width - 1] = ord("A")
    if max(canvas.height, canvas.width) <= canvas.judge.most_side:
        _lengthen(canvas, 5 * canvas.area)


def _lengthen(canvas: Canvas, steps: int) -> None:
    longest = canvas.sketch().answer()

    def is_no_shorter(sketch: Sketch) -> bool:
        nonlocal longest
        moves = sketch.answer()
        longest = max(longest, moves)
        return moves == longest

    _wander(canvas, is_no_shorter, steps)


def turn_back(canvas: Canvas) -> None:
    if max(canvas.height, canvas.width) > 3:
        germ = ["DCDA"]
    else:  # the second turn has to be for the exit itself
        germ = [*["ABB"] * (min(canvas.height, canvas.width) - 1), "ACD"]
    _grow(canvas, germ, habits.needs_turn_back)


def detour(canvas: Canvas) -> None:
    _grow(canvas, ["CAA", "AAC", "BBA"], habits.needs_detour)


def _grow(canvas: Canvas, germ: list[str], is_hard: Callable[[Sketch], bool]) -> None:
    """Start from the smallest level that is hard in this way, and change it at random for as long as it stays so.

    A level past the judge's size is one of that size, followed by random rooms.
    """
    piece = Sketch(canvas.judge, len(germ[0]), "".join(germ))
    if piece.width > canvas.width or (piece.width <= canvas.height and canvas.chance.one_in(2)):
        piece = _mirrored(piece)
    side = canvas.judge.most_side
    core = Canvas(canvas.judge, canvas.chance, (min(canvas.height, side), min(canvas.width, side)))
    core.fill("B")
    _embed(core, piece)
    exits = "ACD" if core.area == canvas.area else "A"  # the way on may be round a corner
    _wander(core, lambda sketch: sketch.cells[-1] in exits and is_hard(sketch) and sketch.is_solvable(), 3 * core.area)
    scatter(canvas)
    _embed(canvas, core.sketch())


def _mirrored(sketch: Sketch) -> Sketch:
    """The same puzzle, with rows for columns."""
    return sketch._replace(cells=sketch.cells.translate(_TURNED)).transposed()


def _embed(canvas: Canvas, piece: Sketch) -> None:
    """Shut a level into the top left corner, with one way on from its exit to the canvas's."""
    width, cells = canvas.width, canvas.cells
    fenced = min(piece.width + 1, width)
    for row, rooms in enumerate([*piece.rows(), ""][: canvas.height]):
        cells[row * width : row * width + fenced] = rooms.ljust(fenced, "B").encode()
    end = (piece.height - 1) * width + piece.width - 1
    corner = end + width - piece.width
    for cell in (*range(end + 1, corner), *range(corner, canvas.area, width)):
        if cell != end:
            cells[cell] = ord("A")


def _wander(canvas: Canvas, is_wanted: Callable[[Sketch], bool], steps: int) -> None:
    for _ in range(steps):
        cell = canvas.chance.below(canvas.area)
        before, canvas.cells[cell] = canvas.cells[cell], ord(canvas.chance.pick("AABCCDD"))
        if canvas.cells[cell] != before and not is_wanted(canvas.sketch()):
            canvas.cells[cell] = before
