"""The rooms kernel. Its parts share one namespace, and each uses only those that are included before it."""

cimport cython
from libc.limits cimport INT_MAX
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset
from libcpp.algorithm cimport reverse
from libcpp.vector cimport vector

from keyturn.solver.search.budget cimport Budget, Search
from keyturn.solver.search.native cimport (DOWN, FAR, LEFT, RIGHT, UP, Array, Buckets, StepNode, StepSpace, bit,
                                           count_bits, letter_of, lowest_bit)
from keyturn.support.scan cimport translate

__all__ = ["CegarSearch", "RoomGrid", "RoomReachability", "encode_rooms", "search_of_letters"]

include "../search/padded.pxi"
include "grid.pxi"
include "reachability.pxi"
include "heuristics.pxi"

include "ida_star.pxi"
include "line_astar.pxi"
include "bitset_bfs.pxi"

include "abstraction.pxi"
include "abstract_state.pxi"
include "abstract_search.pxi"
include "abstract_paths.pxi"
include "beam_search.pxi"
include "cegar.pxi"


def search_of_letters(Budget budget not None, str cells not None, int width):
    """For the cells of a valid boj1473 level, in capitals."""
    codes = bytearray(cells, "ascii").translate(bytes.maketrans(b"ABCD", bytes([BOTH, 0, VERTICAL, HORIZONTAL])))
    codes[len(codes) - 1] |= EXIT
    return CegarSearch(RoomGrid(budget, bytes(codes), width, (0, 0)))
