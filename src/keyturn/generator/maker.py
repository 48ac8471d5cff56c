"""Makes the level for a request and a seed. A time limit may refuse the request, but never changes the level."""

import time

from keyturn.generator import advent, problem_styles, repair
from keyturn.generator.canvas import Canvas
from keyturn.generator.chance import Chance
from keyturn.generator.draws import Fresh
from keyturn.generator.judges import LETTERS
from keyturn.generator.problem_judge import ProblemJudge
from keyturn.generator.request import Request, RequestError
from keyturn.generator.rules_judge import Drawn, RulesJudge
from keyturn.generator.sketch import Sketch, is_solvable
from keyturn.generator.styles import AT_FULL_SIZE, THIN, Style, styles_of
from keyturn.model.level import Level
from keyturn.solver.single import solve

_ATTEMPTS = 120
_RELAXED_ATTEMPTS = 4  # after these, the size, style and keys are chosen to make the route long
_SIZE_ATTEMPTS = 10_000
_TOTAL_SECONDS = 8.0  # for all attempts
_QUICK_SECONDS = 0.2  # for a first search, whose bounds often settle `min_moves`


def make_case(request: Request, chance: Chance) -> Sketch | Drawn:
    """The request must have passed its `check`."""
    if not isinstance(judge := request.judge, RulesJudge):
        return make(request, chance)
    deadline = time.monotonic() + _TOTAL_SECONDS
    for _ in range(_ATTEMPTS):
        drawn = judge.drawn(Fresh(chance), request.size[0] if request.size else judge.most_size)
        levels = drawn.levels()
        is_solvable_if_asked = not request.solvable or all(map(is_solvable, levels))
        if is_solvable_if_asked and all(_satisfies(level, request, deadline) for level in levels):
            return drawn
        if time.monotonic() > deadline:
            break
    raise _not_found(request)


def make(request: Request, chance: Chance) -> Sketch:
    """For a judge whose levels are drawn in styles."""
    deadline = time.monotonic() + _TOTAL_SECONDS
    for attempt in range(_ATTEMPTS):
        stretch = bool(request.min_moves) and attempt >= _RELAXED_ATTEMPTS
        size = request.size or _choose_size(request, chance, stretch)
        style = _choose_style(request, chance, size, stretch)
        if isinstance(request.judge, ProblemJudge):
            sketch = _draw_problem(request, request.judge, Canvas(request.judge, chance, size), style)
        elif isinstance(request.judge, advent.AdventJudge):
            sketch = _draw_advent(request, chance, size, style)
        else:
            sketch = _draw_letters(request, chance, size, style, stretch)
        is_free = request.solvable is not False and not request.min_moves
        if sketch is not None and (is_free or _satisfies(sketch.level(), request, deadline)):
            return sketch
        if time.monotonic() > deadline:
            break
    raise _not_found(request)


def _not_found(request: Request) -> RequestError:
    wanted = "is unsolvable" if request.solvable is False else "is legal and solvable"
    if request.min_moves:
        wanted = f"takes {request.min_moves:,} moves or more"
    return RequestError(f"found no level that {wanted}; ask for less, or for another size or style")


def _choose_style(request: Request, chance: Chance, size: tuple[int, int], stretch: bool) -> Style:
    styles = styles_of(request.judge)
    if request.style in styles:
        return styles[request.style]
    if stretch and "long" in styles and styles["long"].fits(size):
        return styles["long"]
    fitting = [style for style in styles.values() if style.fits(size) and not style.by_name_only]
    if not fitting:
        raise RequestError(f"no style of {request.judge.format} fits {size[0]}x{size[1]}")
    return chance.pick(fitting)


def _draw_problem(request: Request, judge: ProblemJudge, canvas: Canvas, style: Style) -> Sketch | None:
    spans = [judge.problem.spans[name] for name in judge.problem.numbers]
    canvas.numbers = tuple(problem_styles.amount(canvas.chance, span, style.wants_keys) for span in spans)
    canvas.fill(".")
    style.draw(canvas)
    problem_styles.furnish(canvas, judge, greedy=style.wants_keys)
    if not all(span.holds(canvas.cells.count(ord(char))) for char, span in judge.counts.items()):  # too cramped
        return None
    if request.solvable is False:
        problem_styles.shut(canvas, judge)
    elif request.solvable or request.min_moves is not None or judge.always_solvable:
        if not problem_styles.open_up(canvas, judge):
            return None
    elif style.wants_keys and min(canvas.height, canvas.width) > 4 * problem_styles.THICK and canvas.chance.one_in(2):
        problem_styles.wall_in(canvas, judge, problem_styles.THICK)  # so that a search has to go through every state
    return canvas.sketch()


def _draw_advent(request: Request, chance: Chance, size: tuple[int, int], style: Style) -> Sketch:
    """At the puzzle's own size there are 26 keys, as in its inputs."""
    most = min(len(LETTERS), advent.most_keys_in(size), min(size) // 2 + 2)
    count = request.keys or (most if min(size) >= request.judge.most_side else chance.between(advent.QUARTERS, most))
    style.draw(canvas := Canvas(request.judge, chance, size, LETTERS[:count]))
    return canvas.sketch()


def _draw_letters(
    request: Request, chance: Chance, size: tuple[int, int], style: Style, stretch: bool
) -> Sketch | None:
    keys = _choose_keys(request, chance, size[0] * size[1], greedy=stretch or style.wants_keys)
    spare = request.judge.letters if request.keys is None else ""
    canvas = Canvas(request.judge, chance, size, keys, "".join(letter for letter in spare if letter not in keys))
    style.draw(canvas)
    canvas.place_missing(canvas.essentials())
    if not canvas.has_essentials():  # too cramped for any style
        canvas.fill(".")
        canvas.place(canvas.essentials())
    if not style.leaves_keys_idle:
        canvas.place_missing(keys.upper())
    if request.solvable or request.min_moves is not None or style.wants_route:
        repair.open_up(canvas)
    if request.solvable is False:
        repair.shut(canvas)
    return canvas.sketch() if canvas.has_essentials() else None


def _choose_size(request: Request, chance: Chance, stretch: bool) -> tuple[int, int]:
    least, most = request.judge.least_side, request.judge.most_side
    if isinstance(request.judge, advent.AdventJudge):
        return most, most
    for _ in range(_SIZE_ATTEMPTS):
        if request.style == "thin":
            across, along = chance.between(least, THIN), most if stretch else chance.between(THIN, most)
            size = (across, along) if chance.one_in(2) else (along, across)
        elif stretch or request.style in AT_FULL_SIZE:
            size = most, most
        else:
            size = chance.between(max(least, 3), most), chance.between(max(least, 3), most)
        size = request.judge.fitted(size)
        if size[0] * size[1] >= request.least_cells():
            return size
    raise RequestError(f"found no size within the limits of {request.judge.format} that holds this level")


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


def _satisfies(level: Level, request: Request, deadline: float) -> bool:
    if request.solvable is False:
        return not is_solvable(level)
    if not request.min_moves:
        return True
    for seconds in (_QUICK_SECONDS, max(deadline - time.monotonic(), _QUICK_SECONDS)):
        result = solve(level, time_limit=seconds)
        if (result.lower_bound or 0) >= request.min_moves:
            return True
        if (result.upper_bound or 0) < request.min_moves:
            return False
    raise RequestError(f"could not prove in time that a level takes {request.min_moves:,} moves; ask for fewer")
