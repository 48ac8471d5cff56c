"""The HTML page, in a real browser."""

import json
import re
from contextlib import suppress
from itertools import combinations
from random import Random
from string import ascii_lowercase

import pytest
from chromium import browser, expect_text, playwright, press, walk  # noqa: F401 (the first is a fixture)
from own_rules import BOXES, HOSTILE, game, hostile_level, level_of
from reference import successors
from strategies import free_room_text, key_text, level_file, mechanics_level, mixed_text, room_text, text_of

import keyturn
from keyturn.mechanics import modules
from keyturn.mechanics.keys import in_hand
from keyturn.mechanics.switches import is_on
from keyturn.model.assumptions import Assumption
from keyturn.render import page_of, state_graph, state_page, to_html
from keyturn.render.looks import LevelLooks
from keyturn.render.page import task_data
from keyturn.render.scene import scene_of, solution_scene
from keyturn.render.theme import LIGHT
from keyturn.rules.game import Game
from keyturn.rules.protocol import IllegalMoveError
from keyturn.task.encoding import Encoder

REPLAY = """(cases) => cases.map(([data, moves]) => {
  const task = new Task(data), game = new Game(task);
  const state = () => [
    [...game.walkers], [...game.blocks].sort(([one], [other]) => one - other),
    task.readouts.map(([, , program]) => Number(game.value(program, 0))),
    [...task.cells.keys()].filter((cell) => game.holds(task.tile(cell).changed, cell)), game.won,
  ];
  return moves.map(([letter, walker]) => [letter === "Z" ? !!game.undo() : !game.move(letter, walker), state()]);
})"""
WORK = """() => {
  const work = { lines: 0, pixels: 0, steps: 0, figures: [] }, { map, paints, trail } = app, undo = [];
  const spy = (owner, name, note) => {
    const real = owner[name];
    owner[name] = function (...given) { return note(...given), real.apply(this, given); };
    undo.push(() => (owner[name] = real));
  };
  spy(Path2D.prototype, "lineTo", () => work.lines++);
  spy(CanvasRenderingContext2D.prototype, "putImageData", ({ width, height, data }) => {
    work.pixels += width * height;
    work.secondPixel = [...data.slice(4, 8)];
  });
  spy(Trail.prototype, "origin", () => work.steps++);
  let figure = null;
  spy(paints, "sprite", (shapes) => (figure = shapes));
  spy(map.pen, "drawImage", (image, x, y, width) => width || work.figures.push({
    text: figure.map(({ text }) => text ?? "").join(""), fills: figure.map(({ fill }) => fill), x, y, size: image.width,
  }));
  const { isWatching } = app;
  map.draw(paints, app.game, { walker: 0, motion: null, isWatching, trail: isWatching ? trail : app.ownTrail });
  undo.forEach((each) => each());
  return work;
}"""
SPENDER = {"k": {"type": "key", "name": "small"}, "D": {"type": "door", "key": "small", "spends": True}}
ONE_WAY = {"type": "one-way", "direction": "right"}
READOUTS = {"key": in_hand, "channel": is_on, "variable": lambda game, name: game.variables()[name]}


@pytest.fixture(scope="module")
def tab_with(browser):  # noqa: F811
    """A tab for each set of options. Tests share them, since a new one costs far more than loading a page."""
    tabs = {}

    def tab_with(options):
        if (key := repr(options)) not in tabs:
            tabs[key] = browser.new_page(**options)
        return tabs[key]

    return tab_with


@pytest.fixture
def visit(tab_with, tmp_path):
    """Opens a page from a file, with nothing stored. It must report no error, and ask for nothing more."""
    path, faults, pages = tmp_path / "page.html", [], set()
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url.startswith((path.as_uri(), "blob:")) or faults.append(request.url),
    }

    def visit(html, **options):
        path.write_text(html, encoding="utf-8")
        if (page := tab_with(options)) in pages:
            reset(page)
        else:
            pages.add(page)
            for listener in listeners.items():
                page.on(*listener)
        page.goto(path.as_uri())
        return page

    yield visit
    for page in pages:
        reset(page)
        for listener in listeners.items():
            page.remove_listener(*listener)
    assert not faults


def reset(page):
    """Stop the page's timers and animation, and forget its attempt, its scrolling and the mouse."""
    page.mouse.move(0, 0)
    page.evaluate("""() => {
      for (let id = requestAnimationFrame(() => {}); id; id--) cancelAnimationFrame(id);
      for (let id = setTimeout(() => {}); id; id--) clearTimeout(id);
      sessionStorage.clear();
      localStorage.clear();
      scrollTo(0, 0);
    }""")


def solved(level):
    return page_of(solution_scene(level, keyturn.solve(level)))


def picture(page):
    return page.evaluate("() => new Promise((done) => requestAnimationFrame(() => done(byId('board').toDataURL())))")


def work_of_a_frame(page):
    picture(page)
    return page.evaluate(WORK)


def open_field(side, **things):
    """From the top left to an exit at the bottom right."""
    rows = [["."] * side for _ in range(side)]
    for char, (row, column) in {"0": (0, 0), "1": (-1, -1), **things}.items():
        rows[row][column] = char
    return keyturn.Level.from_rows(map("".join, rows))


def middle_of_map(page):
    box = page.locator("#board").bounding_box()
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def pointed_at(page):
    picture(page)
    return page.inner_text("#position")


def walker_is_in_view(page):
    picture(page)
    return page.evaluate("app.view.shows(app.game.walkers[0])")


def touch(page, *path):
    """Each part of the path has the place of every finger."""
    session = page.context.new_cdp_session(page)
    for kind, places in [("touchStart", path[0]), *(("touchMove", places) for places in path[1:]), ("touchEnd", [])]:
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def expect_advice(page, words):
    expect_text(page, "#advice", words)


def wander(level, rng):
    """Random moves, illegal ones and undoing included, and what the plain rules make of each."""
    encoder = Encoder(LevelLooks(level).task)
    states, moves, expected = [Game(level).state], [], []
    cells = [divmod(index, level.width) for index in range(len(level.cells))]
    for _ in range(80):
        letter, walker = rng.choice("UDLR" * 3 + "TPW" + "Z" * (len(states) > 1)), rng.randrange(len(level.starts))
        game, before = Game(level, states[-1]), len(states)
        if letter == "Z":
            game = Game(level, states[-2])
            states.pop()
        elif not game.is_won:
            with suppress(IllegalMoveError):
                game.move(letter, walker)
                states.append(game.state)
        state = [
            list(map(level.index, game.walkers)),
            sorted([level.index(at), encoder.block_names[name]] for at, name in game.blocks.items()),
            [READOUTS[sort](game, name) for sort, name, _ in encoder.task.readouts],
            [level.index(at) for at in cells if level.tile(at).is_changed(game, at)],
            game.is_won,
        ]
        moves.append([letter, walker])
        expected.append([len(states) != before, state])
    return [task_data(encoder), moves], expected


def assert_agreement(page, levels, rng):
    cases, expected = zip(*(wander(level, rng) for level in levels), strict=True)
    replayed = page.evaluate(f"(text) => JSON.stringify(({REPLAY})(JSON.parse(text)))", json.dumps(cases))
    for states, plain in zip(json.loads(replayed), expected, strict=True):
        assert states == plain


def test_the_pages_rules_agree_with_the_plain_rules(visit):
    rng = Random(7)
    makers = [mixed_text, room_text, free_room_text]
    makers += [lambda rng: key_text(rng, "exit"), lambda rng: key_text(rng, "all-keys", 3, (3, 4), 3)]
    levels = [keyturn.loads(make(rng)) for make in makers * 20] + [mechanics_level(rng) for _ in range(600)]
    assert_agreement(visit(to_html(levels[0])), levels, rng)


def test_values_on_the_way_are_exact(visit):
    most = 2**31 - 1
    variables = {"x": {"start": most, "max": most}, "y": {"max": most}, "none": {"max": 0}, "z": {"start": 1, "max": 1}}
    each_move = "y = (x * x + y) % 1000003; x = (0 - x * 4000000007 - y) // 7 % 2147483647; none = 0"
    level = keyturn.Level.from_rows(["0..#1"], variables=variables, each_move=each_move, wait=True)
    assert_agreement(visit(to_html(level)), [level], Random(1))


def test_every_mechanics_samples_are_drawn_and_played(visit):
    for module in modules():
        tiles = [tile for tiles in getattr(module, "SAMPLES", []) for tile in tiles]
        if not tiles:
            continue
        legend = {chr(0x100 + tiles.index(tile)): tile for tile in tiles}
        row = "0" + "".join(chr(0x100 + tiles.index(tile)) for tile in tiles) + "1"
        page = visit(to_html(keyturn.Level.from_rows([row, "." * len(row)], legend)), reduced_motion="reduce")
        before = picture(page)
        press(page, "ArrowDown", "ArrowRight", "ArrowUp")
        assert page.inner_text("#own-route").startswith("DR") and picture(page) != before


def test_waiting_variables_and_the_words_for_a_refusal(visit):
    legend = {"^": {"type": "floor", "safe_if": "clock == 1"}}
    fields = {"variables": {"clock": {"max": 2}}, "each_move": "clock += 1", "inventory": {"bomb": 2}}
    page = visit(to_html(keyturn.Level.from_rows(["0^.1"], legend, wait=True, **fields)))
    press(page, "ArrowRight")
    assert page.inner_text("#message") == "Not allowed: that cell kills, unless clock == 1."
    page.click("#wait")
    press(page, "ArrowRight", "w")
    assert page.inner_text("#message") == "Not allowed: clock would be 3, outside its range of 0 to 2."
    assert page.locator(".chip").all_inner_texts() == ["clock = 2", "b: bomb \N{MULTIPLICATION SIGN}2"]
    press(page, "z", "z")
    assert page.locator(".chip").first.inner_text() == "clock = 0"


def test_a_move_that_never_rests_is_refused(visit):
    page = visit(to_html(keyturn.Level.from_rows(["0..", "#1#"], slide=True, wrap=True)))
    press(page, "ArrowRight")
    assert page.inner_text("#message") == "Not allowed: you would never come to rest." and page.is_hidden("#wait")


@pytest.mark.parametrize(("row", "fields"), [("0.a...1", {"slide": True}), ("0$~~~.1", {})])
def test_a_slide_and_a_pushed_block_pass_through_the_cells_between(visit, row, fields):
    level = keyturn.Level.from_rows([row], {"$": {"type": "block"}, "~": {"type": "ice"}}, **fields)
    page = visit(to_html(level))
    pictures = page.evaluate("""() => {
      app.make("R");
      return [0, 0.3, 0.6, 1].map((progress) => {
        app.map.draw(app.paints, app.game, { walker: 0, motion: { ...app.motion, progress }, trail: app.ownTrail });
        return byId("board").toDataURL();
      });
    }""")
    assert len(set(pictures)) == 4 and page.inner_text("#own-route") == "R"


def test_stepping_scrubbing_and_playing(visit, examples):
    page = visit(solved(keyturn.load(examples / "vault.in")))
    press(page, "ArrowDown", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert page.inner_text("#count") == "Move 9 of 107" and page.locator(".chip").all_inner_texts() == ["a"]
    page.fill("#scrub", "100")
    assert page.locator(".chip").all_inner_texts() == ["a", "b", "c"]
    page.click("#play")
    playwright.expect(page.locator("#message")).to_have_text("Won in 107 moves.", timeout=30_000)
    press(page, "Home")
    assert page.inner_text("#count") == "Move 0 of 107"


def test_rooms_turn_and_the_theme_changes(visit, examples):
    page = visit(solved(keyturn.load(examples / "rooms.in")), reduced_motion="reduce")
    before = picture(page)
    press(page, "ArrowRight")
    turned = picture(page)
    assert page.locator(".chip").all_inner_texts() == ["row 0", "column 0"]
    page.click("#theme")
    assert len({before, turned, picture(page)}) == 3


def test_a_player_is_compared_with_the_optimum(visit):
    page = visit(solved(keyturn.loads("1A0.a")))
    page.click("#walk")
    press(page, "ArrowLeft")
    assert page.inner_text("#message").startswith("Not allowed: the door")
    press(page, "ArrowRight", "z", "ArrowRight", "ArrowLeft", *["ArrowRight"] * 2, *["ArrowLeft"] * 4)
    assert page.inner_text("#message") == "Won in 8 moves: 2 more than the optimum, which is 6."


def test_a_bound_is_not_called_the_optimum(visit):
    result = keyturn.Result("limit", None, "RLRR", 1, 4, "the time limit of 1 s was reached")
    page = visit(page_of(solution_scene(keyturn.loads("0.1"), result)))
    page.click("#walk")
    press(page, "ArrowRight", "ArrowRight")
    assert "2 fewer than the best route found" in page.inner_text("#message")
    assert "optimum" not in page.inner_text("body")


def test_several_walkers_on_a_phone(visit):
    page = visit(solved(keyturn.loads("a@#@b")), viewport={"width": 360, "height": 640}, has_touch=True)
    for button in ("#walk", "[data-move=L]", "#walker", "[data-move=R]"):
        page.tap(button)
    assert page.inner_text("#own-route") == "1L2R" and "equals the optimum" in page.inner_text("#message")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("name", ["</script><img src=x>", "<!--<script>$style", "__proto__", "constructor"])
def test_names_stay_text(visit, name):
    legend = {"k": f'type = "key", name = "{name}"', "D": f'type = "door", key = "{name}"'}
    page = visit(solved(keyturn.loads(level_file(["0kD1"], legend))))
    press(page, "End")
    assert page.inner_text("#message") == "Won in 3 moves." and name in page.inner_text("#holdings")
    assert page.locator("img").count() == 0


def test_a_million_cells_and_8000_moves(visit):
    rows = ["0" + "." * 999, *["." * 1000] * 998, "." * 999 + "1"]
    html = to_html(keyturn.loads(text_of(rows)), ("R" * 999 + "D" + "L" * 999 + "D") * 4)
    assert len(html.encode()) < 5_000_000
    page = visit(html)
    near = picture(page)
    press(page, "End", "ArrowLeft", "0")
    assert page.inner_text("#count") == "Move 7,999 of 8,000" and picture(page) != near


@pytest.mark.parametrize(("text", "route", "told"), [("@.", "", "Won in 0 moves"), ("0#1", "R", "there is a wall")])
def test_a_route_without_a_legal_move(visit, text, route, told):
    page = visit(to_html(keyturn.loads(text), route))
    press(page, "Space", "ArrowRight", "ArrowDown", "End")
    assert told in page.inner_text("#message")


def test_the_work_of_a_frame_does_not_grow_with_the_route(visit):
    lap, work = "RD" * 150 + "LU" * 150, {}
    for laps in (2, 10, 50):
        page = visit(to_html(open_field(200), lap * laps))
        press(page, "0", "End")
        before = work_of_a_frame(page)
        page.evaluate("app.jump(app.moves - 300)")
        work[laps] = work_of_a_frame(page)
        assert before["pixels"] == work[laps]["pixels"] == 200 * 200
    assert work[2]["lines"] >= 1200 and work[10]["lines"] == work[50]["lines"] == 0
    assert work[50]["steps"] == work[10]["steps"] < 10_000


def test_a_long_route_is_tinted_as_it_is_played_and_stroked_where_little_of_it_is_in_view(visit):
    page = visit(to_html(open_field(200), ("RDRU" * 90 + "DD" + "LDLU" * 90 + "DD") * 40), reduced_motion="reduce")
    assert 0 < work_of_a_frame(page)["lines"] < 2000
    press(page, "0")
    pictures = []
    for moves in (9000, 20_000, 9000):
        page.fill("#scrub", str(moves))
        pictures.append(picture(page))
    assert pictures[0] == pictures[2] != pictures[1] and work_of_a_frame(page)["lines"] == 0


@pytest.mark.parametrize(("side", "width"), [(300, 1280), (50, 360)])
def test_things_are_enlarged_told_apart_and_kept_up_to_date(visit, side, width):
    level = open_field(side, a=(20, 20), A=(20, 21), b=(21, 20))
    page = visit(to_html(level, "D" * 20 + "R" * 22), viewport={"width": width, "height": 720})

    def figures():
        return {figure["text"]: figure for figure in work_of_a_frame(page)["figures"]}

    press(page, "0")
    first = figures()
    press(page, "End")
    assert first.keys() == {"a", "A", "b", ""} and figures().keys() == {"A", "b", ""}
    assert (first["A"]["fills"][0], figures()["A"]["fills"][0], first[""]["fills"][0]) == ("amber", "floor", "good")
    for one, other in combinations(first.values(), 2):
        assert one["size"] >= 20 and max(abs(one["x"] - other["x"]), abs(one["y"] - other["y"])) > 12
    page.click("#walk")
    assert figures().keys() == first.keys()


def test_too_many_things_keep_to_their_cells_but_the_exit_is_enlarged(visit):
    page = visit(to_html(keyturn.Level.from_rows(["0" + "a" * 199, *["." * 200] * 197, "a" * 200, "." * 199 + "1"])))
    press(page, "0")
    assert [figure["fills"][0] for figure in work_of_a_frame(page)["figures"]] == ["good"]
    assert work_of_a_frame(page)["secondPixel"] == [*bytes.fromhex(LIGHT["amber"][1:]), 255]
    page.evaluate("app.make('R'); app.make('R')")
    assert work_of_a_frame(page)["secondPixel"][:3] == [*bytes.fromhex(LIGHT["floor"][1:])]


def test_scrolling_zooms_on_the_spot_and_sideways_it_moves(visit):
    page = visit(to_html(open_field(100)))
    press(page, "0")
    x, y = middle_of_map(page)
    page.mouse.move(x + 151, y + 101)
    spot, size = pointed_at(page), page.evaluate("app.view.size")
    assert re.fullmatch(r"row [67]\d, column [78]\d", spot)
    for _ in range(8):
        page.mouse.wheel(0, -120)
    page.wait_for_function(f"() => app.view.size > {6 * size}")
    assert pointed_at(page) == spot
    size = page.evaluate("app.view.size")
    page.mouse.wheel(-200, 0)
    playwright.expect(page.locator("#position")).not_to_have_text(spot)
    assert page.evaluate("app.view.size") == size and pointed_at(page).split(",")[0] == spot.split(",")[0]


def test_a_pinch_zooms_on_the_spot(visit):
    page = visit(to_html(open_field(100)), viewport={"width": 400, "height": 800}, has_touch=True)
    press(page, "0")
    picture(page)
    x, y = middle_of_map(page)
    spot = "[app.view.x + 80 / app.view.scale, app.view.y + 60 / app.view.scale]"
    before, size = page.evaluate(spot), page.evaluate("app.view.size")
    touch(page, *([(x + 80 - gap, y + 60), (x + 80 + gap, y + 60)] for gap in range(20, 90, 5)))
    picture(page)
    assert page.evaluate(spot) == pytest.approx(before, abs=1) and page.evaluate("app.view.size") > 2 * size


def test_after_a_drag_a_leg_takes_the_view_along(visit):
    page = visit(solved(open_field(100)))
    x, y = middle_of_map(page)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 300, y - 200)
    page.mouse.up()
    assert not walker_is_in_view(page)
    page.click("#legs button")
    assert walker_is_in_view(page) and page.inner_text("#count") == "Move 198 of 198"


def test_an_attempt_comes_back_after_a_restart_or_a_reload(visit):
    page = visit(solved(open_field(9)))
    page.click("#walk")
    press(page, *["ArrowRight"] * 3, *["ArrowDown"] * 2, "r", "r")
    assert page.inner_text("#own-route") == "none yet" and page.is_visible("#resume")
    press(page, "z")
    page.reload()
    assert page.inner_text("#own-route") == "RRRDD" and page.is_visible("#pad")
    press(page, "r")
    page.reload()
    press(page, "z", "z")
    assert page.inner_text("#own-route") == "RRRD"


def test_an_attempt_is_not_carried_over_to_a_changed_level(visit, tmp_path):
    page = visit(to_html(open_field(9)))
    press(page, "ArrowRight")
    (tmp_path / "page.html").write_text(to_html(open_field(9, a=(5, 5))), encoding="utf-8")
    page.reload()
    assert page.inner_text("#own-route") == "none yet"


def test_a_phone_held_sideways(visit, examples):
    screen = {"width": 844, "height": 340}
    page = visit(solved(keyturn.load(examples / "clockwork.toml")), viewport=screen, has_touch=True)
    for mode, controls in [("#watch", "#transport"), ("#walk", "#controls")]:
        page.click(mode)
        for box in (page.locator(part).bounding_box() for part in ("#board", controls)):
            assert box["y"] >= 0 and box["y"] + box["height"] <= 340 and box["x"] + box["width"] <= 844
    assert page.locator("#board").bounding_box()["height"] > 300
    touch(page, *([(200, y)] for y in range(280, 100, -20)))
    page.wait_for_function("() => scrollY > 0")


def test_the_list_of_speeds_leaves_the_keys_alone(visit):
    page = visit(solved(open_field(30)))
    page.focus("#speed")
    page.select_option("#speed", "2")
    press(page, "ArrowRight")
    assert page.inner_text("#count") == "Move 1 of 58"
    press(page, "Space")
    assert page.inner_text("#play") == "Pause" and page.input_value("#speed") == "2"


def test_the_page_opens_at_an_illegal_move(visit):
    page = visit(to_html(open_field(50), "D" * 45 + "R" * 50))
    assert page.inner_text("#count") == "Move 94 of 94" and "Move 95 (R) is illegal" in page.inner_text("#message")
    assert walker_is_in_view(page) and not page.evaluate("app.view.fitted")


def test_all_keys_are_shown_and_all_legs_can_be_reached(visit):
    level = keyturn.Level.from_rows(["0" + ascii_lowercase * 20 + "1"])
    page = visit(solved(level), viewport={"width": 360, "height": 640})
    assert page.text_content("#leg-count") == "521 legs" and page.inner_text("#legs li:last-child") == "221 more"
    page.click("#legs .more")
    page.click("#legs li:last-child button")
    page.click("#legs li:last-child button")
    assert page.inner_text("#count") == "Move 521 of 521" and page.inner_text("#legs .more") == "400 earlier"
    assert page.locator(".chip").count() == 26
    assert page.evaluate("byId('holdings').scrollHeight <= byId('holdings').clientHeight")


@pytest.mark.parametrize(
    ("name", "keys"),
    [("vault.in", "ZRHB"), ("rooms.in", "TZRHB"), ("clockwork.toml", "TPZRHB"), ("robots.in", "14ZRHB")],
)
def test_only_the_keys_that_the_level_can_use_are_listed(visit, examples, name, keys):
    page = visit(to_html(keyturn.load(examples / name)))
    assert "".join(page.locator("kbd:visible").all_inner_texts()) == keys


def test_assumptions_are_marked_and_listed(visit):
    level = open_field(5)
    vars(level)["assumptions"] = (Assumption("<b>Barrel</b> is floor", ((1, 1), (2, 3))),)
    page = visit(to_html(level))
    assert [figure["text"] for figure in work_of_a_frame(page)["figures"]].count("?") == 2
    assert "Assumed: <b>Barrel</b> is floor." in page.inner_text("#legend")


def test_a_stuck_player_is_told_and_taken_back(visit):
    page = visit(to_html(keyturn.Level.from_rows(["..D.k0D1"], SPENDER)))
    press(page, *["ArrowLeft"] * 2, "h")
    expect_advice(page, "Hint: go right. A win is 4 moves away.")
    assert page.is_hidden("#rescue")
    press(page, *["ArrowLeft"] * 3)
    expect_advice(page, "This game can no longer be won. It could after move 2.")
    assert page.inner_text("#rescue") == "Undo 3 moves"
    page.click("#rescue")
    assert page.inner_text("#own-route") == "LL" and page.inner_text("#advice") == ""


def test_hints_name_the_walker(visit):
    page = visit(to_html(keyturn.loads("a.@#@..b")))
    for words in ("1, go left. A win is 5", "1, go left. A win is 4", "2, go right. A win is 3"):
        press(page, "h")
        expect_advice(page, f"Hint: with walker {words} moves away.")
        press(page, words[0], "ArrowLeft" if "left" in words else "ArrowRight")


def test_past_its_limit_the_search_claims_nothing(visit):
    level = keyturn.Level.from_rows(["." * 20 + "D" + "." * 40 + "k0D1", "." * 20 + "#" * 45], SPENDER)
    page = visit(to_html(level))
    page.evaluate("app.host.mostStates = 60; for (let moves = 0; moves < 42; moves++) app.make('L')")
    expect_advice(page, "A way to win is not known: the search stopped at 60 states.")
    assert page.is_hidden("#rescue")
    page.evaluate("app.host.mostStates = 100; app.make('L')")
    expect_advice(page, "This game can no longer be won. Whether it could after move 41 is not known.")


def test_past_its_limit_a_hint_leads_along_or_back_to_the_route_shown(visit):
    page = visit(to_html(open_field(9), "RL" + "R" * 8 + "D" * 8))
    page.evaluate("app.host.mostStates = 5")
    page.click("#walk")
    page.click("#hint")
    expect_advice(page, "Hint: go right. A win is at most 16 moves away.")
    press(page, "ArrowDown", "h")
    expect_advice(page, "Hint: go up. A win is at most 17 moves away.")


def test_a_move_that_is_too_long_to_follow_proves_nothing(visit):
    legend = {"~": {"type": "ice", "on_enter": "laps += 1"}}
    laps = {"laps": {"max": 30}}
    level = keyturn.Level.from_rows(["~~", "##", "#1", "##"], legend, start=[0, 0], wrap=True, variables=laps)
    outlook = "(most) => [...findingsOn(new Task({ ...scene.task, most_steps: most }), { names: [] })].at(-1).status"
    page = visit(to_html(level))
    assert [page.evaluate(outlook, most) for most in (20, 40)] == ["unknown", "lost"]


def test_what_the_search_claims_at_a_limit_holds(visit):
    rng, cases = Random(5), []
    for level in (mechanics_level(rng) for _ in range(300)):
        if route := keyturn.solve(level).route:
            cases.append([task_data(Encoder(LevelLooks(level).task)), route, rng.choices("UDLRTPW", k=6)])
    claims = """(text) => JSON.parse(text).flatMap(([data, route, letters]) => {
      const task = new Task(data), guide = { names: task.split(route) }, game = new Game(task);
      for (const letter of letters) game.move(letter);
      const { names } = game, truth = game.won || [...findingsOn(task, { names })].at(-1);
      const findings = (mostStates) => [...findingsOn(task, { names, guide, mostStates })];
      return game.won ? [] : [1, 3, 9].flatMap(findings).map((found) => {
        if (found.status === "unknown") return ["unknown", true];
        const isBackRight = found.isSafe ? found.back === truth.back : found.back >= truth.back;
        if (found.status === "lost") return ["lost", isBackRight];
        const whole = names.concat(found.way, guide.names.slice(found.joins ?? Infinity)), end = gameAfter(task, whole);
        return ["joins" in found ? "joins" : "wins", end.won && end.history.length === whole.length];
      });
    })"""
    found = set(map(tuple, visit(to_html(open_field(2))).evaluate(claims, json.dumps(cases))))
    assert found == {(claim, True) for claim in ("unknown", "lost", "joins", "wins")}


def moves_to_win(level, most=400):
    """By the plain rules, for each state that can be won; or None if the level has too many states."""
    first = Game(level).state
    states, parents = [first], {first: []}
    for state in states:
        if len(states) > most:
            return None
        for _, after in successors(level, state):
            if after not in parents:
                states.append(after)
            parents.setdefault(after, []).append(state)
    queue = [state for state in states if Game(level, state).is_won]
    distances = dict.fromkeys(queue, 0)
    for state in queue:
        for parent in parents[state]:
            if parent not in distances:
                distances[parent] = distances[state] + 1
                queue.append(parent)
    return distances


def test_the_search_agrees_with_the_plain_rules(visit):
    rng, cases, expected = Random(3), [], []
    for level in (mechanics_level(rng) for _ in range(400)):
        if Game(level).is_won or (distances := moves_to_win(level)) is None:
            continue
        states, moves = [Game(level).state], []
        for _ in range(12):
            choices = [each for each in successors(level, states[-1]) if distances.get(each[1]) != 0]
            if choices:
                move, state = rng.choice(choices)
                states.append(state)
                moves.append(str(move.walker + 1) * (len(level.starts) > 1) + move.name)
        cases.append([task_data(Encoder(LevelLooks(level).task)), moves])
        back = sum(state in distances for state in states) - 1
        expected.append(["winnable", distances[states[-1]]] if states[-1] in distances else ["lost", back])
    answers = """(text) => JSON.parse(text).map(([data, names]) => {
      const task = new Task(data), { status, way, back } = [...findingsOn(task, { names })].at(-1);
      return [status, gameAfter(task, names.concat(way ?? [])).won ? way.length : back];
    })"""
    assert visit(to_html(open_field(2))).evaluate(answers, json.dumps(cases)) == expected
    assert sum(status == "winnable" for status, _ in expected) > 20
    assert sum(status == "lost" and back >= 0 for status, back in expected) > 5


def test_a_deadlock_is_only_claimed_of_a_lost_state(visit):
    """Every state of small levels with blocks, by the plain rules."""
    rng, cases, winnable = Random(11), [], []
    extras = [tile for module in modules() for tiles in getattr(module, "SAMPLES", []) for tile in tiles]
    extras = [tile for tile in extras if tile["type"] not in ("gate", "portal", "landing") and len(tile) < 4]
    legend = {"$": {"type": "block"}, "o": {"type": "target"}, "~": {"type": "ice"}, "O": {"type": "hole"}}
    legend |= {"p": {"type": "portal", "name": "p"}, "q": {"type": "landing", "name": "p"}}
    while len(cases) < 150:
        cells = [*"0$$o", rng.choice("o.$"), *rng.choice(["pq", "..", "~~", "#O"]), *rng.choices("#..~?", k=2)]
        cells += "." * 7
        rng.shuffle(cells)
        rows, fields = ["".join(cells[at : at + 4]) for at in range(0, 16, 4)], {"wrap": rng.random() < 0.2}
        with suppress(keyturn.LevelError):
            level = keyturn.Level.from_rows(rows, legend | {"?": rng.choice(extras)}, goal="all-targets", **fields)
            if (distances := moves_to_win(level, 600)) is not None:
                encoder, layouts = Encoder(LevelLooks(level).task), {state.blocks for state in distances}
                layouts = [[[level.index(at), encoder.block_names[name]] for at, name in each] for each in layouts]
                cases.append([task_data(encoder), layouts])
                winnable += layouts
    claims = """(text) => JSON.parse(text).flatMap(([data, layouts]) => {
      const deadlocks = new Deadlocks(new Task(data));
      return layouts.filter((blocks) => deadlocks.isLost({ blocks: new Map(blocks) }));
    })"""
    assert len(winnable) > 200 and visit(to_html(open_field(2))).evaluate(claims, json.dumps(cases)) == []


@pytest.mark.parametrize(("route", "back"), [("LLL", 2), ("DRUU", 3)], ids=["dead cell", "frozen"])
def test_a_deadlock_is_told_without_a_search(visit, route, back):
    rows = ["##########", "#   .  . #", "#     ## #", "#      $ #", "#        #", "#   $@$  #", "#     .  #"]
    level = keyturn.loads("\n".join([*rows, "##########"]))
    page = visit(solved(level))
    page.evaluate("app.host.mostStates = 300")
    page.click("#walk")
    walk(page, route)
    assert [keyturn.solve(level, after=moves).status for moves in (route[:back], route)] == ["optimal", "unsolvable"]
    playwright.expect(page.locator("#advice")).to_contain_text("This game can no longer be won.")
    assert page.inner_text("#rescue") == "Undo 1 move"


def test_a_block_in_a_corner_of_microban_93(visit, shared):
    level = keyturn.load(shared / "cases" / "sokoban" / "microban.txt", level=93)
    page = visit(to_html(level))
    walk(page, "RUUU")
    playwright.expect(page.locator("#advice")).to_contain_text("This game can no longer be won.")
    assert page.is_visible("#rescue")


@pytest.mark.parametrize("shown", ["LL", "LLLLL"], ids=["a route that does not win", "a soft-lock"])
def test_the_best_route_gives_hints_whichever_is_shown(visit, shown):
    level = keyturn.Level.from_rows(["..D.k0D1", "###...##"], SPENDER)
    page = visit(page_of(scene_of(level, shown).but(result=keyturn.solve(level))))
    page.evaluate("app.host.ask = () => {}")
    page.click("#walk")
    press(page, "h")
    assert page.inner_text("#advice") == "Hint: go left. A win is 4 moves away."
    walk(page, "DLUR")  # which joins the best route after its second move
    press(page, "h")
    assert page.inner_text("#advice") == "Hint: go right. A win is 2 moves away."


def test_values_and_the_win_wait_for_the_walker_on_ice(visit):
    legend, health = {"^": {"type": "floor", "on_enter": "health -= 1"}}, {"health": {"start": 5, "max": 5}}
    page = visit(to_html(keyturn.Level.from_rows(["0..^....^..1"], legend, slide=True, variables=health)))
    during = """(action) => {
      if (action === "make") app.make("R");
      else app.undo();
      const { started, time } = app.motion;
      return [0, 0.2, 0.3, 0.6, 0.8, 1.1].map((part) => {
        app.drawFrame(started + part * time);
        return byId("holdings").textContent.at(-1) + byId("message").textContent[0];
      }).join(" ");
    }"""
    assert page.evaluate(during, "make") == "5R 5R 4R 4R 3R 3W"
    assert page.evaluate(during, "undo") == "3R 3R 3R 4R 5R 5R"
    assert "entering runs health -= 1" in page.inner_text("#legend")


@pytest.mark.parametrize(("width", "height"), [(375, 553), (844, 340)])
def test_a_phones_buttons_are_in_sight_and_stay_where_they_are(visit, width, height):
    legend = {"-": {"type": "room", "open": "horizontal"}, "!": {"type": "switch", "name": "a long name"}}
    level = keyturn.Level.from_rows(["0-!" + ascii_lowercase + ">1", "." * 29 + "##"], legend | {">": ONE_WAY})
    page = visit(solved(level), viewport={"width": width, "height": height}, has_touch=True)
    page.tap("#walk")
    places = "() => [...document.querySelectorAll('#controls button')].map((each) => each.getBoundingClientRect())"
    first = page.evaluate(places)
    assert all(box["bottom"] <= height and box["right"] <= width for box in first)
    for keys in ["ArrowUp"], ["ArrowRight", "t"], ["ArrowRight", "p"], ["ArrowRight"] * 26, ["h"], ["r"]:
        press(page, *keys)
        assert page.evaluate(places) == first


def test_a_restart_can_be_undone_after_further_moves(visit):
    page = visit(to_html(open_field(9)), viewport={"width": 375, "height": 553})
    assert page.evaluate("byId('restart').scrollWidth <= byId('restart').clientWidth")
    walk(page, "RRD")
    press(page, "r", "ArrowDown")
    page.click("#resume")
    assert page.inner_text("#own-route") == "RRD" and page.is_hidden("#resume")
    press(page, "r", "ArrowDown", "z", "z")
    assert page.inner_text("#own-route") == "RRD"


def test_the_theme_is_kept_over_a_reload(visit):
    page = visit(to_html(open_field(2)))
    for theme in "dark", "":
        page.click("#theme")
        page.reload()
        assert page.evaluate("document.documentElement.className") == theme


def test_a_game_with_its_own_rules_is_played_from_its_graph(visit):
    level = level_of("sokoban", "#######\n#  @$.#\n#   $ #\n#   . #\n#######")
    page = visit(solved(level))
    board = "() => [...app.map.layers.values()].map((pieces) => [...pieces].sort())"
    first = page.evaluate(board)
    page.click("#walk")
    press(page, "ArrowUp")
    playwright.expect(page.locator("#message")).to_contain_text("Not allowed: ")
    press(page, "ArrowDown", "ArrowRight")
    expect_advice(page, "This game can no longer be won. It could after move 1.")
    press(page, "b", "h")
    expect_advice(page, "Hint: play U. A win costs 3 more.")
    walk(page, "URD")
    expect_text(page, "#message", "Won in 4 moves: 2 more than the optimum, which is 2.")
    won = page.evaluate(board)
    page.reload()
    expect_text(page, "#own-route", "DURD")
    assert page.evaluate(board) == won != first
    page.click("#watch")
    assert page.evaluate(board) == first


def test_moves_that_are_no_directions_get_buttons_and_digits(visit):
    def step(s, move):
        s.water = min(s.water + {"pour": 2, "left": 1}[move], 9)
        return 5 if move == "pour" else 0

    page = visit(to_html(game({"water": 0}, step, MOVES=["pour", "left"], won=lambda s: s.water == 5)))
    page.click("#actions button:has-text('pour')")
    press(page, "1", "ArrowRight", "ArrowLeft")
    expect_text(page, "#message", "Won in 3 moves, at a cost of 10: 10 more than the optimum, which is 0.")
    assert page.inner_text("#own-route") == "pour pour left" and shown_values(page)[0] == {"water": "5"}


def test_a_game_past_the_size_of_a_graph_says_so(visit, monkeypatch):
    monkeypatch.setattr(state_graph, "MOST_STATES", 20)
    page = visit(to_html(level_of("sokoban", BOXES), "R"))
    assert page.is_hidden("#walk") and "has more than 20 states; keyturn watch" in page.inner_text("#remarks")


def shown_values(page):
    """The values, and the names of those that are marked as changed."""
    names, values = (page.locator(f"#values {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(names, values, strict=True)), page.locator("dt:has(+ .changed)").all_inner_texts()


def test_a_game_with_its_own_rules_is_stepped_through(visit):
    page = visit(to_html(level_of("kicks", "@o..\n^k.E"), "RDRRR"))
    board = "() => [[...app.map.cells], [...app.map.layers.values()].map((pieces) => [...pieces].sort())]"
    pixels = "() => new Promise(requestAnimationFrame).then(() => byId('board').toDataURL())"
    first, first_pixels = page.evaluate(board), page.evaluate(pixels)
    assert page.inner_text("h1") == "The route wins in 5 moves, at a cost of 6"
    press(page, "ArrowRight")
    assert shown_values(page)[1] == ["rocks", "raised"] and page.evaluate(pixels) != first_pixels
    page.click("#next")
    assert (page.inner_text("#count"), page.inner_text("#message")) == ("Move 2 of 5", "Last move: D. Cost so far: 3.")
    page.click("#legs li:nth-child(3) button")
    values, changed = shown_values(page)
    assert (values["at"], values["has_key"], changed) == ("(1, 1)", "True", ["at", "has_key", "raised"])
    assert first[0][5] and not page.evaluate(board)[0][5]  # the key's cell is floor now
    page.fill("#scrub", "0")
    assert (page.evaluate(board), page.evaluate(pixels), shown_values(page)[1]) == (first, first_pixels, [])
    page.select_option("#speed", "1000")
    page.click("#play")
    page.wait_for_selector("#message.good")
    assert page.inner_text("#message").endswith("Won in 5 moves.") and page.inner_text("#play") == "Play"


def test_the_page_of_own_rules_opens_at_an_illegal_move_and_fits_a_phone(visit):
    page = visit(to_html(level_of("sokoban", BOXES), "RRR"), viewport={"width": 360, "height": 640})
    assert page.inner_text("#count") == "Move 2 of 2" and "the box cannot move" in page.inner_text("#message")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_text_from_own_rules_stays_text_on_the_page(visit):
    page = visit(to_html(hostile_level(), f"{HOSTILE} {HOSTILE}"))
    assert page.locator("img").count() == 0
    for part in "#remarks", "#values dt", "#values .changed", "#legs", "#legend", "#message":
        assert "</script><img/src=x>\\x1b[2J" in page.inner_text(part)


def test_a_page_without_a_map_skips_the_moves_past_its_limit(visit, monkeypatch):
    monkeypatch.setattr(state_page, "MOST_STEPS", 3)
    page = visit(to_html(game({"count": 0}, lambda s, _: setattr(s, "count", s.count + 1)), "R" * 9))
    assert page.is_hidden("#stage") and "goes from move 3 to the last" in page.inner_text("#remarks")
    seen = [(press(page, "ArrowRight"), shown_values(page)[0]["count"])[1] for _ in range(4)]
    assert seen == ["1", "2", "3", "9"] and page.inner_text("#count") == "Move 9 of 9"
