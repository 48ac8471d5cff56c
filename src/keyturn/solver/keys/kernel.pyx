"""The keys kernel. Its parts share one namespace, and each uses only those that are included before it."""

cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memcpy
from libcpp.algorithm cimport reverse
from libcpp.vector cimport vector

from keyturn.solver.keys.heuristics.min_plus cimport ROW_STEP, FirstLeg, min_plus, relax_through
from keyturn.solver.search.budget cimport Budget, Search
from keyturn.solver.search.native cimport (DOWN, FAR, LEFT, RIGHT, UP, Array, Buckets, Entry, Heap, Meter, StateTable,
                                           StepNode, StepSpace, bit, count_bits, extract_bits, letter_of, lowest_bit,
                                           pack_flags, prefetch, read_eight, reverse_bits)
from keyturn.support.scan cimport translate, translate_into

__all__ = ["CellAStar", "KeyAStar", "KeyGrid", "KeyLegend", "KeyReachability", "search_of", "search_of_letters"]

include "../search/padded.pxi"
include "grid.pxi"
include "legend.pxi"
include "reachability.pxi"

include "pathfinder.pxi"
include "junction_graph.pxi"
include "bitboard_bfs.pxi"
include "quadrant_bfs.pxi"
include "key_distances.pxi"
include "cul_de_sacs.pxi"

include "heuristics/base.pxi"
include "heuristics/held_karp.pxi"
include "heuristics/lagrangian_mst.pxi"
include "heuristics/bridge_tree.pxi"
include "heuristics/door_graph.pxi"
include "heuristics/door_tours.pxi"
include "heuristics/pattern_collection.pxi"

include "key_astar.pxi"
include "cell_astar.pxi"


def search_of(KeyGrid grid not None):
    """The search that suits a grid, or None if it is won at its start."""
    if grid.is_won_at_start():
        return None
    return CellAStar(grid) if grid.has_very_many_keys() else KeyAStar(grid)


def search_of_letters(Budget budget not None, str cells not None, str alphabet not None, int width):
    """For the cells of a valid boj1194 level."""
    cdef KeyLegend legend = KeyLegend(dict.fromkeys(alphabet), False)
    starts = [divmod(cells.index("0"), width)]
    return search_of(KeyGrid(budget, legend.encode(cells), width, starts, legend.count, False))
