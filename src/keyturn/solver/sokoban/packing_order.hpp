// A plan that fills the targets in an order that works, and parks blocks on the way where it must.
//
// It comes from a relaxed search in the other direction: a block that is pulled to a cell where one starts vanishes,
// and uses that cell up. The same with pushes gives the backward search its plan. A plan only ever guides a search.
#pragma once

#include "sokoban/frontier.hpp"
#include "sokoban/progress.hpp"
#include "sokoban/workspace.hpp"

namespace keyturn::sokoban {

class PackingOrder {
  public:
    // With an odd seed, it is also progress to move a block off the cells where the relaxed search starts.
    PackingOrder(Workspace& space, Way planned, int seed)
        : space(space), grid(space.grid), position(space.position), way(Way(!planned)),
          count(int(grid.ends[way].size())), words(position.state_words()), for_leaving(seed % 2), state(2 * words - 1),
          table(space.meter, 2 * words - 1), edges(space.meter), frontier(space.meter, seed) {
        for (int cell : grid.ends[way]) shared += grid.is_end[!way][cell];
    }

    // If some blocks are left after so many visits, the plan starts with them.
    Plan find(int64_t visits) {
        space.each_start(way, [&](int walker) { visit(Edge::first(walker)); });
        for (; visits && !frontier.empty() && best_score < 3 * count; visits--) {
            Edge edge = frontier.pop();
            std::copy_n(table.at(edge.parent), table.width, state.begin());
            position.load(state.data());
            position.play(edge.leg);
            if (int sink = -edge.leg.to; sink > 0) state[words + sink / 64] |= bit(sink % 64);
            visit(edge);
        }
        auto [walker, legs] = path_to(edges[best], edges);
        space.join_legs(way, walker, legs);
        position.place(grid.ends[!way]);
        Plan plan{position.blocks};
        for (Leg leg : legs) position.play(leg), plan.push_back(position.blocks);
        std::reverse(plan.begin(), plan.end());
        return plan;
    }

  private:
    Workspace& space;
    const Grid& grid;
    Position& position;
    const Way way;
    const int count, words, for_leaving;
    int shared = 0;               // cells where blocks both start and end
    std::vector<uint64_t> state;  // the position's, and then a bit for each sink that is used up
    ScopedTable table;
    Vector<Edge> edges;
    Frontier frontier;
    int best = 0, best_score = 0;

    // A block would vanish from a shared cell without a move, so those are last.
    bool is_sink(int cell) const {
        return grid.is_end[way][cell] && !(state[words + cell / 64] & bit(cell % 64)) &&
               (!grid.is_end[!way][cell] || int(position.blocks.size()) <= shared);
    }

    void visit(Edge edge) {
        std::copy_n(position.state(position.flood_from(edge.leg.walker)), words, state.begin());
        int node = table.add(state.data());
        if (!table.fresh) return;
        edges.push(edge);
        if (!space.prepare(way, edge.leg)) return;
        int gone = count - int(position.blocks.size()), left = count;
        for (int block : position.blocks) left -= grid.is_end[!way][block];
        if (2 * gone + left > best_score) best_score = 2 * gone + left, best = node;
        Features now{gone + for_leaving * left, position.region_count(), edge.clutter};
        for (int block : position.blocks) add_moves(node, now, block, edge.leg.walker);
    }

    // Of the sinks that a block can reach it takes only the furthest, as the nearest blocks tend to be packed first.
    void add_moves(int node, const Features& now, int block, int walker) {
        constexpr MacroMoves::Move GONE{0, 0, 0, NONE, 1, 1};  // which divides nothing
        int progress = now.progress + for_leaving * grid.is_end[!way][block];
        bool has_sink = is_sink(block) && space.macros.sides_of(block);
        if (has_sink)
            frontier.push(node, Leg(block, -block, walker), now, {progress + 1, now.regions, now.clutter}, false);
        const auto& moves = space.macros.find(way, block, space.deadlocks[way].live);
        for (size_t at = moves.size(); at-- > 1;) {
            const auto& move = moves[at];
            if (is_sink(move.cell) && !std::exchange(has_sink, true))
                frontier.push(node, Leg(block, -move.cell, move.walker), now, now.moved(progress + 1, moves[0], GONE),
                              false);
            else
                frontier.push(node, Leg(block, move.cell, move.walker), now,
                              now.moved(progress - for_leaving * grid.is_end[!way][move.cell], moves[0], move),
                              move.previous > 0);
        }
    }
};

}  // namespace keyturn::sokoban
