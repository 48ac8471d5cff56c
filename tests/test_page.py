"""The HTML page, in a real browser."""

import json
import shutil
from random import Random

import pytest
from strategies import free_room_text, key_text, level_file, mixed_text, room_text, text_of

import keyturn
from keyturn import rules
from keyturn.render import to_html
from keyturn.render.page import level_data, page_of
from keyturn.render.scene import solution_scene

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
REPLAY = """(cases) => cases.map(([data, moves]) => {
  const level = new Level(data), game = new Game(level);
  const state = () => [
    [...game.walkers], [...game.held].flatMap(([name, count]) => Array(count).fill(name)).sort(),
    [...game.channels].sort(), game.taken.size, game.opened.size,
    ...[game.rows, game.columns].map((lines) => [...lines].reduce((bits, line) => bits | 1 << line, 0)), game.won,
  ];
  return moves.map(([letter, walker]) =>
    [Number(letter === "Z" ? !!game.undo() : !game.move(letter, walker)), state()]);
})"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if path is None:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page from a file. It must report no error, and ask for nothing more."""
    faults, pages = [], []

    def visit(html, **options):
        path = tmp_path / "page.html"
        path.write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


def solved(level):
    return page_of(solution_scene(level, keyturn.solve(level)))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def picture(page):
    return page.evaluate("() => new Promise((done) => requestAnimationFrame(() => done(byId('board').toDataURL())))")


def wander(level, rng):
    """Random moves, illegal ones and undoing included, and what the rules make of each."""
    states, moves, expected = [rules.start(level)], [], []
    for _ in range(80):
        letter, walker = rng.choice("UDLR" * 3 + "TP" + "Z" * (len(states) > 1)), rng.randrange(len(level.starts))
        legal = {(who, what): state for who, what, state in rules.successors(level, states[-1])}
        if letter == "Z":
            states.pop()
        elif (walker, letter) in legal:
            states.append(legal[walker, letter])
        now = states[-1]
        cells = [row * level.width + column for row, column in now.walkers]
        state = [cells, list(now.held), sorted(now.channels), len(now.taken), len(now.opened)]
        state += [now.turned_rows, now.turned_columns, rules.won(level, now)]
        moves.append([letter, walker])
        expected.append([int(letter == "Z" or (walker, letter) in legal), state])
    return moves, expected


def test_the_pages_rules_agree_with_the_plain_rules(visit):
    rng = Random(7)
    makers = [mixed_text] * 6 + [room_text, free_room_text]
    makers += [lambda rng: key_text(rng, "exit"), lambda rng: key_text(rng, "all-keys", 3, (3, 4), 3)]
    levels = [keyturn.loads(make(rng)) for make in makers * 40]
    walks = [wander(level, rng) for level in levels]
    cases = [[level_data(level), moves] for level, (moves, _) in zip(levels, walks, strict=True)]
    page = visit(to_html(levels[0]))
    replayed = page.evaluate(f"(text) => JSON.stringify(({REPLAY})(JSON.parse(text)))", json.dumps(cases))
    for states, (_, expected) in zip(json.loads(replayed), walks, strict=True):
        assert states == expected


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
