// What states have settled to. One flood answers for every node of the walker's component, and these are kept as
// bitmasks: one entry serves the states that differ only in which of 64 consecutive nodes the walker is on.
#pragma once

#include "general/model.hpp"
#include "search/state_table.hpp"

namespace keyturn::general {

class ComponentCache {
  public:
    explicit ComponentCache(Model& model)
        : arena(model.meter.arena), graph(model.graph()), keys(model.meter, model.rules().words), lasts(model.meter),
          entries(model.meter), masks(model.meter, graph.size() / 64 + 1) {}

    // The number that was stored for a state, or NONE.
    int find(const Word* state) {
        if (!keys.count) return NONE;
        int node = graph.node_at(state), index = keys.find(key_of(state, node));
        for (int entry = index == NONE ? NONE : lasts[index]; entry != NONE; entry = entries[entry].previous)
            if (entries[entry].nodes & bit(node % 64)) return entries[entry].number;
        return NONE;
    }

    // Store a number for the state with the walker on any of these nodes, unless memory is short.
    void store(const Word* state, const Vector<int>& nodes, int number) {
        if (arena.used > arena.limit / 4) return;
        for (int node : nodes) masks[node / 64] |= bit(node % 64);
        for (int node : nodes) {
            if (!masks[node / 64]) continue;
            int index = keys.add(key_of(state, node));
            if (keys.fresh) lasts.push(NONE);
            entries.push({std::exchange(masks[node / 64], 0), number, std::exchange(lasts[index], int(entries.size))});
        }
    }

  private:
    struct Entry {
        uint64_t nodes;
        int number, previous;  // the entry before it for the same key
    };
    const Arena& arena;
    const RegionGraph& graph;
    ScopedTable keys;
    Vector<int> lasts;  // for each key
    Vector<Entry> entries;
    Vector<uint64_t> masks;  // all 0 between calls
    State key;

    const Word* key_of(const Word* state, int node) {
        key.assign(state, state + keys.width);
        key[0] = node / 64;
        return key.data();
    }
};

}  // namespace keyturn::general
