import io
import pickle
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import dice, key_text, mixed_text, room_text, text_of

import keyturn
from keyturn.formats import text as decoding
from keyturn.formats.letter_levels import KEY_LETTERS
from keyturn.formats.options import Options
from keyturn.formats.read import read_stream

CLEAN = {"boj1194": "3 4\n0.a#\n#A.#\n1..#\n", "boj1473": "2 3\nACD\nBDA\n", "collect": "3 3\n@.a\n#A#\nb.@\n"}


def rows_of(text):
    return text.split()[2:]


FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "utf-8-sig": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be, marked": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-le, unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "no last newline": lambda text: text.rstrip(),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "".join(f"  \t{line} \n" for line in text.splitlines()),
    "tab in the header": lambda text: text.replace(" ", "\t"),
    "no-break space": lambda text: text.replace(" ", "\xa0"),
    "no-break space, in a code page": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "spaced cells": lambda text: text[:4] + "".join(" ".join(row) + "\n" for row in rows_of(text)),
    "spaced cells, no header": lambda text: "".join(" ".join(row) + "\n" for row in rows_of(text)),
    "fenced": lambda text: f"```text\n{text}```\n",
    "fenced file": lambda text: f"~~~\n{text}~~~".encode(),
    "no header": lambda text: text[4:],
    "json": lambda text: str(rows_of(text)).replace("'", '"'),
    "python": lambda text: f"grid = {rows_of(text)}\n",
    "braces": lambda text: "{" + ",\n ".join(f'"{row}"' for row in rows_of(text)) + ",\n};",
    "fenced list": lambda text: f"```\nInput: grid = {rows_of(text)}\n```",
    "end-of-file mark": lambda text: text + "\x1a",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("format", CLEAN)
def test_untidy_text_reads_like_the_clean_file(format, form):
    clean = keyturn.loads(CLEAN[format])
    assert keyturn.loads(FORMS[form](CLEAN[format])) == clean
    assert keyturn.loads(FORMS[form](CLEAN[format]), format=format) == clean


def test_rooms_may_be_in_lower_case():
    assert keyturn.loads(CLEAN["boj1473"].lower()) == keyturn.loads(CLEAN["boj1473"])


@pytest.mark.parametrize(("spaced", "clean"), [("0 1", "01"), ("2 2\n1 1\n0 .", "11\n0."), ("1 0\n1 1", "10\n11")])
def test_a_spaced_row_of_digits_is_no_header(spaced, clean):
    assert keyturn.loads(spaced) == keyturn.loads(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "1:1: the input is empty"),
        (" \n\n", "1:1: the input is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "1:1: byte 0x89 is not UTF-8: the input is binary"),
        (b"0.\n1\0", "2:2: the input is binary"),
        ("2 3\n0.1\n..\n", "3:3: this row is too short: it has 2 cells, not 3"),
        ("2 3\n  0 . 1 #\n...\n", "2:9: this row is too long: it has 4 cells, not 3"),
        ("2 3\n0.\n1...\n", "2:3: this row is too short"),
        ("3 3\n0.1\n...\n", "4:1: a row is missing: the header gives 3, and there are 2"),
        ("1 3\n0.1\n\n...\n", "4:1: this row is one too many"),
        ("2 3\n0.1\n\n.?.\n", "4:2: unknown character '?'"),
        ("2 3\nABC\nAEA\n", "3:2: unknown character 'E': a boj1473 level has A, B, C and D"),
        ("2 3\nABC\nA#A\n", "3:2: unknown character '#'"),
        ('["0.1",\n ".\x1b."]', "2:4: unknown character '\\x1b'"),
        ('["0.1", "..]', "1:9: expected a quoted row"),
        ("1 3\n..1\n", "1:1: there is no start"),
        ("2 3\n0.1\n.0.\n", "3:2: this is a second start; the first is on line 2"),
        ("1 3\n0..\n", "1:1: there is no exit"),
        ("0 0\n", "1:1: a level has at least 1 row and 1 column"),
        ("2,3\n0.1\n...\n", "1:1: the header must be two whole numbers"),
        ("-2 3\n0.1\n...\n", "1:1: the header must be two whole numbers"),
        ("5001 5000\n0.1\n", "1:1: 5001 rows of 5000 cells are over the limit of 25,000,000 cells"),
        ("9" * 5000 + " 2\n", "over the limit"),
        ("@" * 10, "1:10: this start is over the limit of 9 walkers"),
        ("01\n1 2\n01\n", "2:1: a header follows a level that has none"),
        ("1 2\n01\n1 2\n01\n", "several levels"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(keyturn.LevelError) as error:
        keyturn.loads(text)
    assert message in str(error.value)
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)


def test_a_forced_format_is_not_second_guessed():
    with pytest.raises(keyturn.LevelError, match="2:1: unknown character '0'"):
        keyturn.loads(CLEAN["boj1194"], format="boj1473")
    with pytest.raises(keyturn.LevelError, match="did you mean 'boj1194'"):
        keyturn.loads(CLEAN["boj1194"], format="1194")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.in").open("wb") as file:
        file.truncate(decoding.MAX_BYTES + 1)
    with pytest.raises(keyturn.LevelError, match="over the limit of 64 MiB"):
        keyturn.load(tmp_path / "huge.in")


def test_a_stream_names_its_levels_and_goes_on_after_a_bad_one():
    stream = io.BytesIO((CLEAN["boj1194"] + "2 2\nAA\nA\n\n" + CLEAN["boj1473"]).encode())
    first, second, third = read_stream(stream, "many.in", Options())
    assert (first.name, third.name) == ("many.in#1", "many.in#3")
    assert str(second).startswith("many.in:7:2: this row is too short")
    assert third == keyturn.loads(CLEAN["boj1473"])


@pytest.mark.parametrize("chunk", [1, 2, 3, 7])
def test_a_stream_may_arrive_in_any_pieces(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(decoding, "_CHUNK", chunk)
    (tmp_path / "many.in").write_bytes("".join(CLEAN.values()).replace("\n", "\r\n").encode("utf-16"))
    assert list(keyturn.load_all(tmp_path / "many.in")) == [keyturn.loads(text) for text in CLEAN.values()]


def test_splitting_the_start():
    assert keyturn.loads("a...b\n..@..\n.....", split_start=True) == keyturn.loads("a@#@b\n.###.\n.@#@.")
    for text, cause in [("@.a", "on the edge"), (".a.\n.@.\n...", "1:2: .* overwrite this 'a'"), ("0.1", "collect")]:
        with pytest.raises(keyturn.LevelError, match=cause):
            keyturn.loads(text, split_start=True)


def test_a_level_is_immutable_and_pickles():
    level = keyturn.loads(CLEAN["collect"])
    with pytest.raises(AttributeError):
        level.width = 1
    assert {pickle.loads(pickle.dumps(level))} == {level}


JUNK = st.text("01@#.aAbCD \t\n\r\"'[]{}=,-29\0\xa0\ufeff`\\\ud800é", max_size=4) | st.sampled_from(
    ["true", "[[1]]", "1e9", "'''"]
)


@given(
    dice,
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 5), JUNK), max_size=3),
    st.sampled_from([None, "utf-8", "utf-16"]),
)
def test_mangled_text_is_a_level_or_a_level_error(rng, edits, encoding):
    """And the quick path for tidy text agrees with the reader of streams."""
    text = rng.choice([key_text(rng, "exit"), key_text(rng, "all-keys"), room_text(rng), mixed_text(rng)])
    for where, cut, junk in edits:
        at = int(where * len(text))
        text = text[:at] + junk + text[at + cut :]
    try:
        level = keyturn.loads(text.encode(encoding, "surrogatepass") if encoding else text)
    except keyturn.LevelError as error:
        assert str(error).isprintable()
    else:
        assert keyturn.solve(level).status in ("optimal", "unsolvable")
        if encoding is None and text.isascii():
            assert keyturn.loads(text.encode()) == level


@pytest.mark.kernel
@given(dice, st.sampled_from([None, None, "boj1194", "boj1473", "collect"]), st.booleans())
def test_a_grid_gives_the_tiles_of_its_characters_or_an_error(rng, format, split_start):
    """A string takes the compiled fast path if it can, and bytes do not."""
    height, width = rng.randint(1, 9), rng.randint(3, 9)
    ground, things = rng.choice([("ABCDabcd", ""), ("#.aZ", "01"), ("#...", "@"), (string.ascii_letters + "#.", "@")])
    cells = rng.choices(ground, k=height * width)
    for thing in things + rng.choice(["", "", "", "0", "@", "@" * 9, "?"]):
        cells[rng.randrange(len(cells))] = thing
    text = text_of([cells[first : first + width] for first in range(0, len(cells), width)])
    found = []
    for content in text, text.encode():
        try:
            found.append(keyturn.loads(content, format=format, split_start=split_start))
        except keyturn.LevelError as error:
            found.append(str(error))
    assert found[0] == found[1]
    if isinstance(level := found[0], str):
        return
    assert set(level.legend) == set(level.cells)
    assert level.is_plain() if level.known_puzzle == "keys" else level.is_rooms()
    if level.known_puzzle == "keys":
        assert all(tile is KEY_LETTERS[character] for character, tile in level.legend.items())
        assert level.starts == tuple(divmod(index, width) for index, cell in enumerate(level.cells) if cell in "0@")
        assert split_start or level.cells == "".join(cells)
    else:
        assert level.cells == "".join(cells[:-1]).upper() + "1"
