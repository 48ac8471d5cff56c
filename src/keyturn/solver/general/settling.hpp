// Settling a state: a canonical form for the questions in which the number of moves does not matter.
//
// Call a move harmless if it changes no variable, or only gains. The walker may roam its strongly connected component
// of harmless moves, take every gain there, and come back. The result can be reached from the state and dominates it,
// so one can be won exactly if the other can. Settled states are far fewer. The moves that lead from one to the next
// are called events.
#pragma once

#include "general/model.hpp"

namespace keyturn::general {

class Settler {
  public:
    const bool roams;  // if not, no move counts as harmless
    Vector<const Link*> events;
    Vector<int> component;        // its nodes
    Vector<int> first_component;  // before any gain: on each of these nodes, the state would have settled alike
    bool has_won = false;         // by harmless moves

    bool stops_at_a_win = true;          // if false, only an exit that always wins ends a walk
    Vector<uint8_t>* entered = nullptr;  // if set, gets a 1 for each node that a legal move enters

    Settler(Model& model, bool roams)
        : roams(roams), events(model.meter), component(model.meter), first_component(model.meter), meter(model.meter),
          rules(model.rules()), graph(model.graph()), is_retraceable(roams && model.task.properties.is_retraceable),
          marks(meter, graph.size()), untried(meter), areas(meter), flooded(meter), exits(meter), waiting(meter),
          arcs(meter), trail(meter) {}

    // Whether roaming makes for fewer states. Without gains or blocks it only costs a flood for each.
    static bool should_roam(Model& model) {
        const Properties& properties = model.task.properties;
        bool has_gains =
            std::any_of(properties.gains.begin(), properties.gains.end(), [](Word word) { return word != 0; });
        return model.tuning.regions && model.task.each_move.empty() &&
               (has_gains || properties.is_retraceable || !model.task.blocks.empty());
    }

    // Settle a state in place, and list its events. The walker ends on the component's lowest node.
    void settle(State& state) {
        begin(state);
        int origin = graph.node_at(state.data());
        if (!roams) {
            for (const Link& link : graph.links_from(origin)) events.push(&link);
            component.push(origin);
            state[0] = graph.nodes[origin].cell;
            if (ends_at(state.data())) events.clear();
            return;
        }
        if (ends_at(state.data())) return component.push(origin);
        reach(origin);
        do {
            while (untried.size && !(has_won && stops_at_a_win)) follow(state, *untried.pop());
            if (has_won && stops_at_a_win) return;
            find_component(origin);
            if (!first_component.size && !is_retraceable)
                std::copy(component.begin(), component.end(), first_component.extend(component.size));
        } while (take_gains(state));
        for (const Waiting& each : waiting)
            if (each.why == Why::EVENT && is_inside(graph.node_of[each.link->cell])) events.push(each.link);
        for (const HarmlessArc& arc : arcs)
            if (is_inside(arc.source) && !is_inside(arc.target)) events.push(arc.link);
        state[0] = graph.nodes[*std::min_element(component.begin(), component.end())].cell;
    }

    // Make a link's move from a settled state, and return whether it is legal.
    bool play(State& state, const Link& link) {
        state[0] = link.cell;
        rules.trail = entered ? &trail : nullptr;
        bool is_legal = rules.play(state.data(), link.move);
        rules.trail = nullptr;
        if (is_legal && entered)
            for (int cell : trail) (*entered)[graph.node_of[cell]] = 1;
        meter.spend(1 + rules.words / 8);
        return is_legal;
    }

  private:
    enum class Why { ILLEGAL, EVENT, GAIN };
    struct Waiting {  // a link to try again after any gain
        const Link* link;
        Why why;
        int target;
    };
    struct HarmlessArc {
        int source, target, previous;  // the arc before it into the same area
        const Link* link;
    };
    struct Marks {
        uint32_t flooded, has_block;
        int area;         // the first node flooded of those that two-way links join to this one
        uint32_t inside;  // this and the next are kept for an area's first node
        int last_arc;
    };
    Meter& meter;
    MoveLoop& rules;
    const RegionGraph& graph;
    const bool is_retraceable;  // then all that is flooded is one component, and gains can be taken at once
    Vector<Marks> marks;
    uint32_t flood_mark = 0, inside_mark = 0;
    Vector<const Link*> untried;
    Vector<int> areas, flooded, exits;
    Vector<Waiting> waiting;
    Vector<HarmlessArc> arcs;
    Vector<int> trail;
    State next;
    bool has_gained = false;

    void begin(const State& state) {
        if (std::max(flood_mark, inside_mark) > UINT32_MAX / 2) {
            marks.fill({});
            flood_mark = inside_mark = 0;
        }
        flood_mark++;
        has_gained = has_won = false;
        next = state;
        events.clear();
        component.clear();
        first_component.clear();
        untried.clear();
        flooded.clear();
        exits.clear();
        waiting.clear();
        arcs.clear();
        for (int index = 0; index < rules.block_count; index++)
            if (int cell = rules.block(state.data(), index); cell != NONE)
                marks[graph.node_of[cell]].has_block = flood_mark;
    }

    // Notes a win, and returns whether the walk ends there.
    bool ends_at(const Word* state) {
        if (!rules.is_won(state)) return false;
        has_won = true;
        return stops_at_a_win || rules.cells.tile(cell_of(state)).wins == ALWAYS;
    }
    bool is_inside(int node) const { return is_retraceable || marks[marks[node].area].inside == inside_mark; }

    // Flood a whole area at once. Its nodes lie in one component, so only the other links need arcs.
    void reach(int first) {
        if (std::exchange(marks[first].flooded, flood_mark) == flood_mark) return;
        marks[first].last_arc = NONE;
        flooded.push(first);
        for (int64_t index = flooded.size - 1; index < flooded.size; index++) {
            marks[flooded[index]].area = first;
            for (const Link& link : graph.links_from(flooded[index])) {
                Marks& target = marks[link.target];
                if (!link.is_two_way || target.has_block == flood_mark) {
                    untried.push(&link);
                    continue;
                }
                if (entered) (*entered)[link.target] = 1;
                if (std::exchange(target.flooded, flood_mark) != flood_mark) flooded.push(link.target);
            }
        }
        if (rules.task.needs_exit && rules.cells.tile(graph.nodes[first].cell).wins != NEVER) exits.push(first);
    }

    void add_arc(const Link& link, int target) {
        reach(target);
        if (is_retraceable) return;
        Marks& area = marks[marks[target].area];
        arcs.push({graph.node_of[link.cell], target, area.last_arc, &link});
        area.last_arc = int(arcs.size - 1);
    }

    void follow(State& state, const Link& link) {
        bool is_step = link.move < DIRECTIONS;
        // A second entry does nothing. The walker may have started on the first node without entering it.
        if (is_step && is_retraceable && marks[link.target].flooded == flood_mark && link.target != flooded[0]) return;
        if (link.is_plain && marks[link.target].has_block != flood_mark) {
            if (entered) (*entered)[link.target] = 1;
            return add_arc(link, link.target);
        }
        bool is_legal = play(next, link), has_changed = rules.has_changed;
        Change change = is_legal && has_changed ? compare(rules, state.data(), next.data()) : Change::SAME;
        int target = is_legal ? graph.node_at(next.data()) : NONE;
        if (!is_legal || change == Change::OTHER) {
            waiting.push({&link, is_legal ? Why::EVENT : Why::ILLEGAL, target});
        } else if (change != Change::LOSS) {
            if (!ends_at(next.data())) {
                add_arc(link, target);
                if (change == Change::GAIN && is_retraceable) {
                    state = next;
                    has_gained = true;
                } else if (change == Change::GAIN) waiting.push({&link, Why::GAIN, target});
            }
        }
        if (has_changed) next = state;
    }

    // Those of the flooded nodes from which the origin can be reached.
    void find_component(int origin) {
        areas.clear();
        areas.push(origin);
        marks[origin].inside = ++inside_mark;
        for (int64_t index = 0; index < areas.size; index++)
            for (int arc = marks[areas[index]].last_arc; arc != NONE; arc = arcs[arc].previous)
                if (int area = marks[arcs[arc].source].area;
                    std::exchange(marks[area].inside, inside_mark) != inside_mark)
                    areas.push(area);
        component.clear();
        for (int node : flooded)
            if (is_inside(node)) component.push(node);
        meter.spend(1 + flooded.size / 16);
    }

    // Returns whether there were any. The harmless moves so far stay harmless, since the new state dominates the old.
    bool take_gains(State& state) {
        for (const Waiting& each : waiting) {
            if (each.why != Why::GAIN || !is_inside(each.target)) continue;
            if (play(next, *each.link) && compare(rules, state.data(), next.data()) == Change::GAIN) {
                state = next;
                has_gained = true;
                ends_at(state.data());
            }
            next = state;
        }
        if (!std::exchange(has_gained, false)) return false;
        for (int node : exits) {
            next[0] = graph.nodes[node].cell;  // they may win by now
            ends_at(next.data());
        }
        int64_t tried = waiting.size;
        for (int64_t index = 0; index < tried; index++) follow(state, *waiting[index].link);
        waiting.size = std::copy(waiting.begin() + tried, waiting.end(), waiting.begin()) - waiting.begin();
        return true;
    }
};

}  // namespace keyturn::general
