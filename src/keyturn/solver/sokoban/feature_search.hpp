// Any route: a feature-space search that pushes from the start and pulls from the goal, until the two meet.
//
// A node is the blocks and the walker's region, and an edge is a macro move. Longer ones may be dropped, but single
// pushes only for the sound reasons in deadlocks.hpp. So if either direction runs out of edges, there is no route.
#pragma once

#include <optional>

#include "sokoban/packing_order.hpp"

namespace keyturn::sokoban {

class FeatureSearch {
  public:
    FeatureSearch(Workspace& space, const Plan& forward, const Plan& backward, int seed)
        : space(space), position(space.position), table(space.meter, position.state_words()), edges(space.meter),
          ways(space.meter), halves{{space, forward, seed}, {space, backward, seed}} {
        for (Way way : {FORWARD, BACKWARD}) space.each_start(way, [&](int walker) { visit(way, Edge::first(walker)); });
    }

    // Make at most so many more visits, and return whether the search has ended.
    bool advance(int64_t visits) {
        for (; visits && !meeting; visits--) {
            Way way = Way(visits % 2);
            if (halves[way].frontier.empty()) return true;
            Edge edge = halves[way].frontier.pop();
            position.load(table.at(edge.parent));
            position.play(edge.leg);
            visit(way, edge);
        }
        return meeting.has_value();
    }

    // Once it has ended. There are none if there is no route.
    std::vector<Push> pushes() {
        std::vector<Push> found[2];
        if (!meeting) return {};
        for (Way way : {FORWARD, BACKWARD}) {
            auto [walker, legs] = path_to((*meeting)[way], edges);
            space.play(way, walker, legs, 0, legs.size(), &found[way]);
        }
        for (size_t at = found[BACKWARD].size(); at--;)
            found[FORWARD].push_back({found[BACKWARD][at].to, found[BACKWARD][at].from});
        return found[FORWARD];
    }

    // A plan for one direction: to join the other where that got furthest, and follow its path back.
    Plan plan_for(Way way) {
        constexpr size_t MOST_STAGES = 64;
        Plan plan;
        for (int node = halves[!way].best; node != NONE && plan.size() < MOST_STAGES; node = edges[node].parent) {
            position.load(table.at(node));
            plan.push_back(position.blocks);
        }
        return plan;
    }

  private:
    struct Half {
        Progress progress;
        Frontier frontier;
        int best = 0;
        std::pair<int, int> best_features{NONE, 0};

        Half(Workspace& space, const Plan& plan, int seed)
            : progress(space.meter, space.grid, plan), frontier(space.meter, seed) {}
    };
    Workspace& space;
    Position& position;
    ScopedTable table;
    Vector<Edge> edges;  // that made each node
    Vector<char> ways;
    Half halves[2];
    std::optional<std::array<Edge, 2>> meeting;  // each direction's edge into the same node

    void visit(Way way, Edge edge) {
        int node = table.add(position.state(position.flood_from(edge.leg.walker)));
        if (!table.fresh) {
            if (ways[node] != way)
                meeting = way == FORWARD ? std::array{edge, edges[node]} : std::array{edges[node], edge};
            return;
        }
        edges.push(edge);
        ways.push(char(way));
        if (!space.prepare(way, edge.leg)) return;
        Half& half = halves[way];
        Features now{half.progress.measure(position.blocks), position.region_count(), edge.clutter};
        if (std::pair features(now.progress, -now.regions); features > half.best_features)
            half.best_features = features, half.best = node;
        for (int block : space.deadlocks[way].blocks_to_push()) {
            const auto& moves = space.macros.find(way, block, space.deadlocks[way].live);
            if (!moves.empty()) half.progress.lift(block);
            for (size_t at = 1; at < moves.size(); at++) {
                const auto& move = moves[at];
                half.frontier.push(node, Leg(block, move.cell, move.walker), now,
                                   now.moved(half.progress.with(move.cell), moves[0], move), move.previous > 0);
            }
        }
    }
};

// Three searches take turns, in rounds that grow. One counts the blocks in place, and goes on from round to round. The
// others start afresh with new plans, since a poor plan or an unnoticed deadlock can hold a search for very long.
inline std::vector<Push> find_pushes(Workspace& space, int64_t visits) {
    FeatureSearch plain(space, {space.grid.ends[FORWARD]}, {space.grid.ends[BACKWARD]}, 0);
    for (int round = 0;; round++, visits += visits / 4 + 1) {
        if (plain.advance(visits / 2)) return plain.pushes();
        Plan forward = PackingOrder(space, FORWARD, round).find(visits / 3);
        Plan backward = PackingOrder(space, BACKWARD, round).find(visits / 3);
        for (int pass = 0; pass < 2; pass++) {  // by the packing orders; then each direction aims at the other
            FeatureSearch planned(space, forward, backward, round);
            if (planned.advance(visits)) return planned.pushes();
            forward = (round % 2 && !pass ? plain : planned).plan_for(FORWARD);
            backward = (round % 2 && !pass ? plain : planned).plan_for(BACKWARD);
        }
    }
}

}  // namespace keyturn::sokoban
