// The matching heuristic: the fewest pushes that take the blocks to some cells, one to each, if no block obstructed
// another.
//
// It is consistent, since a push changes it by at most 1 and is at least one move. Where no matching exists, the state
// is a dead end.
#pragma once

#include "search/assignment.hpp"
#include "search/machine.hpp"
#include "sokoban/board.hpp"

namespace keyturn::sokoban {

class Matching {
  public:
    static constexpr int NO_WAY = Assignment::FORBIDDEN;

    // From the blocks to `ends`; or, unless `towards`, from `ends` to the blocks.
    Matching(const Board& board, const std::vector<int>& ends, bool towards)
        : count(int(ends.size())), pushes(board.size() * count) {
        for (int end = 0; end < count; end++) {
            std::vector<int> distances = board.push_distances({ends[end]}, towards);
            for (int cell = 0; cell < board.size(); cell++)
                pushes[cell * count + end] = distances[cell] == NONE ? NO_WAY : distances[cell];
        }
    }

    bool is_dead_cell(int cell) const {
        return std::all_of(row(cell), row(cell) + count, [](int each) { return each == NO_WAY; });
    }

    // NO_WAY or more at a dead end.
    int estimate(const int* blocks) {
        if (count <= FEW) return by_subsets(blocks);
        auto cost = [&](int block, int end) { return row(blocks[block])[end]; };
        assignment.reset(count, count);
        for (int block = 0; block < count; block++) assignment.assign(block, cost);
        return int(std::min<int64_t>(assignment.total(cost), NO_WAY));
    }

  private:
    static constexpr int FEW = 6;  // blocks, for which a table over subsets beats the Hungarian method
    int count;
    std::vector<int> pushes;  // for each cell, for each end
    Assignment assignment;

    const int* row(int cell) const { return pushes.data() + cell * count; }

    // The cheapest way to give each subset of the ends to as many of the first blocks.
    int by_subsets(const int* blocks) const {
        int least[1 << FEW] = {0};
        for (unsigned ends = 1; ends < 1u << count; ends++) {
            const int* costs = row(blocks[count_bits(ends) - 1]);
            int best = NO_WAY;
            for (unsigned rest = ends; rest; rest &= rest - 1)
                best = std::min(best, least[ends ^ (rest & -rest)] + costs[lowest_bit(rest)]);
            least[ends] = best;
        }
        return least[(1 << count) - 1];
    }
};

}  // namespace keyturn::sokoban
