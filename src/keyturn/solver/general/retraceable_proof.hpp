// Where the walker can always retrace its route, a gain that was left behind can still be fetched. Every true state
// then settles to one that events lead to from the start, and it is enough that all those can be won.
#pragma once

#include "general/dead_ends.hpp"

namespace keyturn::general {

class RetraceableProof {
  public:
    // A one-way step or a portal can be retraced if some other way back is open in every state.
    static bool applies(Model& model) {
        const Properties& properties = model.task.properties;
        if (!Settler::should_roam(model) || !properties.is_retraceable_but_for_one_ways) return false;
        if (properties.is_retraceable) return true;
        const Cells& cells = model.rules().cells;
        const RelaxedGraph& links = model.links();
        auto is_always_open = [&](int index) {
            const Arc& arc = links.arcs[index];
            if (arc.direction == NONE) return true;
            const Tile& next = cells.tile(cells.beside(arc.cell, arc.direction));
            return cells.tile(arc.cell).leave[arc.direction].empty() && next.enter[arc.direction].empty() &&
                   next.safe.empty();
        };
        Vector<uint8_t> is_portal_end(model.meter, links.size);
        for (auto [portal, far_end] : model.task.portals)
            is_portal_end[model.graph().node_of[portal]] = is_portal_end[model.graph().node_of[far_end]] = true;
        Vector<int> to_source(model.meter, links.size);
        int64_t work = 0;
        for (const Arc& arc : links.arcs) {
            if (arc.direction == NONE) continue;
            int next = cells.beside(arc.cell, arc.direction), back = arc.direction ^ 1;
            bool is_two_way = !is_shut(cells.tile(next).leave[back]) && !is_shut(cells.tile(arc.cell).enter[back]);
            if ((is_two_way && !is_portal_end[arc.source] && cells.far_end(next) == NONE) ||
                cells.tile(next).wins == ALWAYS)
                continue;
            if ((work += links.arcs.size) > MOST_WORK) return false;
            to_source.fill(FAR);
            to_source[arc.source] = 0;
            links.measure(to_source.data, is_always_open);
            if (to_source[arc.target] == FAR) return false;
        }
        return true;
    }

    RetraceableProof(Model& model, DeadEnds& dead_ends)
        : rules(model.rules()), graph(model.graph()), dead_ends(dead_ends), latches(model.meter) {
        for (int node = 0; node < graph.size(); node++) {
            int cell = graph.nodes[node].cell;
            for (const Effect& effect : rules.cells.tile(cell).on_enter)
                if (int flag = rules.bit_of(effect.scope, effect.bit, cell);
                    in_mask(rules.task.properties.latches, flag))
                    latches.push({cell, flag});
        }
    }

    // The start must be known to win.
    bool holds(Meter& meter, int start) {
        Vector<int> stack(meter, 1, start);
        Vector<uint8_t> is_listed(meter);
        while (stack.size && latches.size) {
            int index = stack.pop();
            if (dead_ends.decide(index) == Outlook::LOSES) return false;
            if (stays_winnable(dead_ends.states.at(index))) continue;
            // There are none if harmless moves win, as they then always will.
            dead_ends.any_successor(index, false, [&](const Word* next, const Link*) {
                int successor = dead_ends.add(next);
                while (is_listed.size <= successor) is_listed.push(false);
                if (!std::exchange(is_listed[successor], true)) stack.push(successor);
                return false;
            });
        }
        return true;
    }

  private:
    static constexpr int64_t MOST_WORK = 10'000'000;  // arcs followed; past that, the other proofs are tried
    struct Latch {
        int cell, flag;
    };
    MoveLoop& rules;
    const RegionGraph& graph;
    DeadEnds& dead_ends;
    Vector<Latch> latches;
    State all_latched;

    // If every latch would open even as the last, none can shut another: any later state can follow this one's win.
    bool stays_winnable(const Word* state) {
        all_latched.assign(state, state + rules.words);
        for (Latch latch : latches) set_field(all_latched.data(), latch.flag, 1, 1);
        return std::all_of(latches.begin(), latches.end(), [&](Latch latch) {
            if (has(state, latch.flag)) return true;
            set_field(all_latched.data(), latch.flag, 1, 0);
            const Tile& tile = rules.cells.tile(latch.cell);
            bool opens = rules.holds(tile.safe, all_latched.data(), latch.cell) &&
                         std::all_of(tile.enter.begin(), tile.enter.end(), [&](const std::vector<int>& guard) {
                             return rules.holds(guard, all_latched.data(), latch.cell);
                         });
            set_field(all_latched.data(), latch.flag, 1, 1);
            return opens;
        });
    }
};

}  // namespace keyturn::general
