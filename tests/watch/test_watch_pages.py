"""`keyturn watch`, end to end in a real browser."""

import shutil

import pytest
from chromium import browser, expect_text, playwright, press, walk  # noqa: F401 (the first is a fixture)
from watching import Watch, save

import keyturn

LEGEND = """
[legend]
">" = { type = "one-way", direction = "right" }
k = { type = "key", name = "<img src=x>", required = true }
"""


def level_file(*rows):
    return "format = 1\nmap = '''\n" + "\n".join(rows) + "\n'''" + LEGEND


@pytest.fixture
def page(browser):  # noqa: F811
    """Its scripts must raise nothing, and break no rule of the page's policy."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    yield page
    page.close()
    assert not faults


def test_a_designer_edits_saves_and_plays(page, tmp_path):
    hall, wide = tmp_path / "levels" / "hall.toml", ["." * 60] * 40
    save(hall, level_file("0.k.....1"))
    save(tmp_path / "levels" / "a & b's.in", "\n".join(["0" + "." * 58 + "1", *wide]))
    with Watch(tmp_path, "levels") as watch:
        page.goto(watch.address)
        expect_text(page, "#tally", "2 passed")
        expect_text(page, "#levels .optimum", ["59 moves", "8 moves"])
        page.wait_for_function("() => [...document.images].filter((each) => each.naturalWidth).length === 2")
        save(hall, level_file("0.k..1###", "....>...#"))
        expect_text(page, "#latest .change", "8 to 5 moves; a new bypass")
        save(hall, level_file("0.k.1####", "....#>..#", "......###"))
        expect_text(page, "#latest .change", "5 to 4 moves")
        save(hall, level_file("0.k.1####", "...######", "...>...##"))
        expect_text(page, "#latest .change", "a new soft-lock; a bypass is gone")
        save(hall, level_file("0.k.1####", "....#####", "...>...##"))
        expect_text(page, "#latest .change", "a new bypass")

        page.click("#levels li:has-text('hall')")
        expect_text(page, "h1", "Shortest route: 4 moves")
        page.click("#routes a:has-text('Soft-lock')")
        expect_text(page, "h1", "Soft-lock: after 5 moves the level cannot be won")
        page.click("#routes a:has-text('Bypass of row 0, column 2')")
        expect_text(page, "h1", "Bypass in 6 moves")
        page.click("#walk")
        walk(page, "DD")
        press(page, "h")
        expect_text(page, "#advice", "Hint: go up. A win is 6 moves away.")
        walk(page, "RRRRR")
        expect_text(page, "#advice", "This game can no longer be won. It could after move 4.")
        assert page.locator("img").count() == 0

        hall.write_text(level_file("0.k.1####")[:20])
        playwright.expect(page.locator("#alarm")).to_contain_text("hall.toml:")
        save(hall, level_file("0.k.1####", "....#####", "...######"))
        expect_text(page, "#message", "The level has changed: your last 3 moves cannot be played.")
        assert page.inner_text("#own-route") == "DDRR" and page.is_hidden("#alarm")
        expect_text(page, "#verdict .change", "the soft-lock is gone")

        page.click("#title a")
        page.click("#levels li:first-child")
        press(page, "+", "+", "f", "End")
        view = "() => new Promise(requestAnimationFrame).then(() => [app.view.size, app.view.x, app.view.following])"
        before = page.evaluate(view)
        save(tmp_path / "levels" / "a & b's.in", "\n".join(["0" + "." * 40 + "1" + "." * 18, *wide]))
        expect_text(page, "h1", "Shortest route: 41 moves")
        assert page.evaluate(view) == before and page.inner_text("#count") == "Move 41 of 41"
    expect_text(page, "#alarm", "keyturn watch has stopped, so this page is out of date.")


def test_rules_in_python_are_played_through_the_server(page, tmp_path, examples):
    shutil.copy(examples / "roller.py", tmp_path)
    shutil.copy(examples / "roller" / "hall.txt", tmp_path)
    with Watch(tmp_path, "--rules", "roller.py", "hall.txt") as watch:
        page.goto(watch.address)
        expect_text(page, "#levels .optimum", "cost 14")
        page.wait_for_function("() => document.images[0].naturalWidth")
        page.click("#levels li")
        page.click("#walk")
        pieces = "() => [...app.map.layers.values()].map((pieces) => pieces.size)"
        first = page.evaluate(pieces)
        walk(page, "DRU")
        expect_text(page, "#advice", "This game can no longer be won. It could after move 2.")
        assert sum(page.evaluate(pieces)) < sum(first)
        press(page, "ArrowUp")
        expect_text(page, "#message", "Not allowed: a wall is in the way.")
        page.click("#rescue")
        press(page, "h")
        best = keyturn.solve(keyturn.load(tmp_path / "hall.txt", rules=examples / "roller.py"), after="DR")
        expect_text(page, "#advice", f"Hint: play {best.route[0]}. A win costs {best.cost} more.")
        source = (tmp_path / "roller.py").read_text("utf-8")
        save(
            tmp_path / "roller.py",
            source.replace("    s.ball = row, column\n", "    s.ball = row, column\n    return 2\n"),
        )
        expect_text(page, "#verdict .change", "cost 14 to 28")
        expect_text(page, "#message", "Win the level: the optimum costs 28.")
        expect_text(page, "#own-route", "DR")
        press(page, "r")
        expect_text(page, "#own-route", "none yet")
        assert page.evaluate(pieces) == first
