"""The compiled passes over a grid's characters, against plain Python."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyturn.support.scan import alphabet_of, encode

pytestmark = pytest.mark.kernel

# Runs of walls and floor are read a word at a time. The others differ from those two in a bit or a few.
runs = st.text("#.", max_size=40) | st.sampled_from(["#" * 16, "." * 16]) | st.text('"/,!&-c\0é\u0100', max_size=1)


@given(st.lists(runs, max_size=8).map("".join), st.binary(min_size=16, max_size=16))
def test_a_grid_s_alphabet_and_codes(cells, numbers):
    assert alphabet_of(cells) == "".join(sorted(set(cells)))
    codes = dict(zip(alphabet_of(cells), numbers, strict=False))
    assert encode(cells, codes) == bytes(map(codes.get, cells))
