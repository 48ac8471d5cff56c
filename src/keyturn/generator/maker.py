"""Request and seed -> level. Time can decide that a request is refused, but never which level it gets."""

import time

from keyturn.generator import repair
from keyturn.generator.canvas import Canvas
from keyturn.generator.chance import Chance
from keyturn.generator.judges import LETTERS
from keyturn.generator.request import THIN, Request, RequestError
from keyturn.generator.sketch import Sketch
from keyturn.generator.styles import AT_FULL_SIZE, STYLES
from keyturn.solver import solve

_ATTEMPTS = 120
_RELAXED_ATTEMPTS = 4  # after these, what is left to chance is chosen to make a route long
_PATIENCE = 8.0  # seconds
_GLANCE = 0.2


def make(request: Request, chance: Chance) -> Sketch:
    """The request must have passed its `check`."""
    deadline = time.monotonic() + _PATIENCE
    for attempt in range(_ATTEMPTS):
        canvas = _draw(request, chance, stretch=bool(request.min_moves) and attempt >= _RELAXED_ATTEMPTS)
        if request.solvable is False:
            repair.shut(canvas)
        if canvas.is_whole() and _satisfies(sketch := canvas.sketch(), request, deadline):
            return sketch
        if time.monotonic() > deadline:
            break
    wanted = "is unsolvable" if request.solvable is False else f"takes {request.min_moves or 0:,} moves or more"
    raise RequestError(f"found no level that {wanted}; ask for less, or for another size or style")


def _draw(request: Request, chance: Chance, stretch: bool) -> Canvas:
    size = request.size or _choose_size(request, chance, stretch)
    styles = STYLES[request.judge.format]
    if request.style in styles:
        style = styles[request.style]
    elif stretch and styles["long"].fits(size):
        style = styles["long"]
    else:
        style = chance.pick([style for style in styles.values() if style.fits(size)])
    keys = _choose_keys(request, chance, size[0] * size[1], greedy=stretch or style.wants_keys)
    spare = request.judge.letters if request.keys is None else ""
    canvas = Canvas(request.judge, chance, size, keys, "".join(letter for letter in spare if letter not in keys))
    style.draw(canvas)
    canvas.place_missing(canvas.essentials())
    if not canvas.is_whole():  # too cramped for any style
        canvas.fill(".")
        canvas.place(canvas.essentials())
    if not style.leaves_keys_idle:
        canvas.place_missing(keys.upper())
    if request.solvable or request.min_moves is not None or style.wants_route:
        repair.open_up(canvas)
    return canvas


def _choose_size(request: Request, chance: Chance, stretch: bool) -> tuple[int, int]:
    least, most = request.judge.least_side, request.judge.most_side
    while True:
        if request.style == "thin":
            across, along = chance.between(least, THIN), most if stretch else chance.between(THIN, most)
            size = (across, along) if chance.one_in(2) else (along, across)
        elif stretch or request.style in AT_FULL_SIZE:
            size = most, most
        else:
            size = chance.between(max(least, 3), most), chance.between(max(least, 3), most)
        if size[0] * size[1] >= request.least_cells():
            return size


def _choose_keys(request: Request, chance: Chance, area: int, greedy: bool) -> str:
    judge = request.judge
    if request.keys is not None or not judge.most_keys:
        return LETTERS[: request.keys or 0]
    most = max(min(judge.most_keys, (area - judge.cells_for(0)) // 2), judge.least_keys)
    if greedy and most > 1:
        count = most
    else:
        count = max(chance.between(judge.least_keys, most), chance.between(judge.least_keys, most))
    return judge.letters[:count] if judge.pairs_keys else "".join(chance.shuffled(judge.letters)[:count])


def _satisfies(sketch: Sketch, request: Request, deadline: float) -> bool:
    if request.solvable is False:
        return not sketch.is_solvable()
    if not request.min_moves:
        return True
    level = sketch.level()
    for seconds in (_GLANCE, max(deadline - time.monotonic(), _GLANCE)):  # bounds often settle it before the proof
        result = solve(level, time_limit=seconds)
        if (result.lower_bound or 0) >= request.min_moves:
            return True
        if (result.upper_bound or 0) < request.min_moves:
            return False
    raise RequestError(f"a level this hard cannot soon be proved to take {request.min_moves:,} moves; ask for less")
