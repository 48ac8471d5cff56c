// The open list of a feature-space search, after Shoham and Schaeffer's FESS.
//
// No one heuristic guides Sokoban well. So moves are filed by two features of where they lead, the progress and the
// number of regions, and every pair of values gets turns. Among moves with the same features, the novel ones are first.
#pragma once

#include <climits>
#include <memory>

#include "search/queues.hpp"
#include "sokoban/macro_moves.hpp"

namespace keyturn::sokoban {

struct Features {
    int progress;
    int regions;  // of free floor
    int clutter;  // how many more passages the blocks shut than in the first position; it only breaks ties

    // With a block taken from the end of one macro move, and put at the end of another.
    Features moved(int new_progress, const MacroMoves::Move& from, const MacroMoves::Move& to) const {
        return {new_progress, regions - from.regions + to.regions, clutter - from.contacts + to.contacts};
    }
};

// A macro move from a node. A search starts with edges from NONE, which only place the walker.
struct Edge {
    int parent;
    Leg leg;
    int16_t clutter = 0;  // after it

    static Edge first(int walker) { return {NONE, Leg(0, 0, walker)}; }
};

// The legs that lead up to an edge and include it, and the walker's cell before them. `edges[node]` made each node.
inline std::pair<int, std::vector<Leg>> path_to(Edge edge, const Array<Edge>& edges) {
    std::vector<Leg> legs;
    for (; edge.parent != NONE; edge = edges[edge.parent]) legs.push_back(edge.leg);
    std::reverse(legs.begin(), legs.end());
    return {edge.leg.walker, legs};
}

class Frontier {
  public:
    Frontier(Meter& meter, int seed) : meter(meter), edges(meter), chance(seed) {}

    bool empty() const { return !waiting; }

    // An optional edge is kept only if it improves a feature, or is novel: the first such leg with its features.
    void push(int parent, Leg leg, const Features& before, const Features& after, bool is_optional) {
        Group& group = group_for(after);
        uint8_t& uses =
            group.uses[uint32_t((leg.from * 4099 + leg.to) * 5 + leg.walker) * 2654435761u >> (32 - HASH_BITS)];
        if (is_optional && uses &&
            std::pair(after.progress, before.regions) <= std::pair(before.progress, after.regions))
            return;
        int priority = after.clutter;
        for (int rest = uses; rest; rest /= 2) priority += REPEAT_PRICE;
        uses += uses < UINT8_MAX;
        if (edges.size == INT_MAX) throw std::bad_alloc();
        group.open.push(priority, random(), int(edges.size));
        edges.push({parent, leg, int16_t(after.clutter)});
        waiting++;
    }

    // Any progress may get the turn, and one near the greatest more often. Fewer regions are likelier.
    Edge pop() {
        for (int count = int(groups.size()) / MOST_REGIONS;; meter.spend(1)) {
            int behind = random() % 3 ? random() % count : std::min(lowest_bit(random() | 1 << 30), count - 1);
            for (int regions = 0; regions < MOST_REGIONS; regions++) {
                auto& group = groups[(count - 1 - behind) * MOST_REGIONS + regions];
                if (!group || group->open.empty() || random() % 2) continue;
                waiting--;
                return edges[group->open.pop().item];
            }
        }
    }

  private:
    static constexpr int MOST_REGIONS = 16, HASH_BITS = 12;
    static constexpr int REPEAT_PRICE = 4;  // in clutter, for each doubling of a leg's uses
    struct Group {
        Scoped<Heap> open;
        Vector<uint8_t> uses;  // of each leg, by its hash

        explicit Group(Meter& meter) : open(meter), uses(meter, 1 << HASH_BITS) {}
    };
    Meter& meter;
    Vector<Edge> edges;
    std::vector<std::unique_ptr<Group>> groups;
    int64_t waiting = 0;
    uint64_t chance;

    uint32_t random() { return uint32_t((chance = chance * 6364136223846793005 + 1442695040888963407) >> 33); }

    Group& group_for(const Features& features) {
        size_t row = size_t(features.progress) * MOST_REGIONS;
        if (row >= groups.size()) groups.resize(row + MOST_REGIONS);
        auto& group = groups[row + std::min(features.regions, MOST_REGIONS) - 1];
        if (!group) group = std::make_unique<Group>(meter);
        return *group;
    }
};

}  // namespace keyturn::sokoban
