"""The reason why a level cannot be won names a block exactly when a block is the cause."""

import pytest

import keyturn

LEGEND = {
    "$": {"type": "block"},
    "s": {"type": "switch", "name": "red", "on": "enter", "once": True},
    "G": {"type": "gate", "switch": "red"},
}


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("0.$.1#", "the exit lies beyond row 0, column 3, and the block that starts at row 0, column 2 keeps"),
        ("0$1", "the exit is behind the block at row 0, column 1, which cannot be pushed out of the way"),
        ("0$$.1", "the exit is behind the block at row 0, column 1"),
        ("0$..1 ##### ...$.", "the block that starts at row 0, column 1 keeps"),  # not the nearer one
        ("0s$G1", "the block that starts at row 0, column 2 keeps"),  # it sticks in the open gate
        ("a$0A1", "the exit lies beyond row 0, column 3, and the block that starts at row 0, column 1 keeps"),
        (".$0A1", "the exit is behind the door at row 0, column 3, which needs 1 key named a"),
        ("a$$0A1", "blocks, such as the one that starts at row 0, column 2, keep"),
    ],
)
def test_a_block_in_the_way(rows, words):
    assert words in keyturn.solve(keyturn.Level.from_rows(rows.split(), LEGEND)).reason
