// The two successor generators of the searches for cheap routes, and the task that hands either to BestFirst.
//
// `expand(state, barred, emit)` calls `emit(next, step)` for each successor. `barred` comes from the step that led to
// the state. `append_walk(state, last, route)` appends the moves of a step, except its last.
#pragma once

#include "general/model.hpp"
#include "search/best_first.hpp"

namespace keyturn::general {

// A direction in which a state need not be left.
struct Barred {
    int direction = NONE;
};

struct Step {
    const Link& last;
    int length;  // in moves; all but the last cost as much as move 0
    Barred barred = {};
};

inline bool is_losing_action(const MoveLoop& rules, int move, const State& before, const State& after) {
    return move >= DIRECTIONS && compare(rules, before.data(), after.data()) == Change::LOSS;
}

// By macro moves, from node to node. Without regions those are single moves.
class MacroSuccessors {
  public:
    // A search for a soft-lock needs every move that may lose. One for a cheapest route skips dominated moves: a step
    // onto a region, a press that only makes monotone flags worse, and the step back after setting a deferrable flag.
    MacroSuccessors(Model& model, bool seeks_soft_lock)
        : meter(model.meter), rules(model.rules()), graph(model.graph()), macros(model.macros()),
          prunes(!seeks_soft_lock), skips_regions(prunes || model.task.properties.is_retraceable) {}

    template <class Emit>
    void expand(const State& state, Barred barred, Emit emit) {
        next = state;
        for (const MacroMove& macro : macros.from(graph.node_at(state.data()))) {
            const Link& last = macro.last;
            if (macro.first == barred.direction || (skips_regions && graph.nodes[last.target].is_region)) continue;
            next[0] = last.cell;
            bool is_legal = rules.play(next.data(), last.move);
            bool has_changed = rules.has_changed, may_prune = is_legal && prunes && has_changed;
            Step step{last, macro.length};
            if (may_prune && last.move < DIRECTIONS && is_deferrable(state, last)) step.barred = {last.move ^ 1};
            if (is_legal && !(may_prune && is_losing_action(rules, last.move, state, next))) emit(next.data(), step);
            if (has_changed) std::copy(state.begin(), state.end(), next.begin());
            meter.spend(1 + rules.words / 8);
        }
    }

    void append_walk(const State& state, const Link& last, Route& route) {
        macros.append_walk(cell_of(state.data()), last, route);
    }

  private:
    Meter& meter;
    MoveLoop& rules;
    const RegionGraph& graph;
    MacroMoves& macros;
    const bool prunes, skips_regions;
    State next;

    // Whether the step only set a deferrable flag, and the step back would do nothing but return.
    bool is_deferrable(const State& state, const Link& last) const {
        const std::vector<Word>& deferrable = rules.task.properties.deferrable;
        for (int word = 1; word < rules.words; word++)
            if ((state[word] ^ next[word]) & ~(word <= rules.variable_words ? deferrable[word - 1] : 0)) return false;
        bool is_one_step = cell_of(next.data()) == rules.cells.beside(last.cell, last.move) &&
                           !rules.cells.traits(cell_of(next.data())).carries;
        return is_one_step && (rules.cells.traits(last.cell).is_plain || rules.task.properties.is_retraceable);
    }
};

// From push to push: breadth-first over the moves that change nothing, up to those that change something or win.
// Nothing else happens between two of those, so a shortest walk is as good as any.
class PushSuccessors {
  public:
    static bool suits(Model& model) {
        return model.tuning.regions && !model.task.blocks.empty() &&
               model.task.has_equal_costs(model.task.moves.size());
    }

    // For a soft-lock, a walk also ends with a move that cannot be taken back. Any other leaves the outlook as it is.
    PushSuccessors(Model& model, bool seeks_soft_lock)
        : meter(model.meter), rules(model.rules()), graph(model.graph()), seeks_soft_lock(seeks_soft_lock),
          queue(meter), marks(meter, graph.size()) {}

    template <class Emit>
    void expand(const State& state, Barred, Emit emit) {
        begin(state);
        for (int64_t index = 0; index < queue.size; index++) {
            Visit visit = queue[index];
            for (const Link& link : graph.links_from(visit.node)) {
                if ((seeks_soft_lock ? link.is_two_way : link.is_plain) && marks[link.target] != has_block) {
                    reach(link.target, visit.length + 1, int(index), link.move);
                    continue;
                }
                next[0] = link.cell;
                bool is_legal = rules.play(next.data(), link.move), has_changed = rules.has_changed;
                if (is_legal && !has_changed && !rules.is_won(next.data()) && !(seeks_soft_lock && may_lose(link)))
                    reach(graph.node_at(next.data()), visit.length + 1, int(index), link.move);
                else if (is_legal && (seeks_soft_lock || !is_losing_action(rules, link.move, state, next)))
                    emit(next.data(), Step{link, visit.length + 1});
                if (has_changed) next = state;
            }
        }
        meter.spend(1 + queue.size / 4);
    }

    void append_walk(const State& state, const Link& last, Route& route) {
        expand(state, {}, [](const Word*, Step) {});
        const Visit* visit =
            std::find_if(queue.begin(), queue.end(), [&](Visit each) { return each.node == graph.node_of[last.cell]; });
        route.resize(route.size() + visit->length);
        for (auto move = route.rbegin(); visit->parent != NONE; visit = &queue[visit->parent])
            *move++ = uint8_t(visit->move);
    }

  private:
    struct Visit {
        int node, length, parent, move;
    };
    Meter& meter;
    MoveLoop& rules;
    const RegionGraph& graph;
    const bool seeks_soft_lock;
    Vector<Visit> queue;
    Vector<uint32_t> marks;  // for each node: `has_block`, `is_reached`, or an older value
    uint32_t has_block = 0, is_reached = 0;
    State next, back;

    // Of a move that has just led to `next`, and changed nothing.
    bool may_lose(const Link& link) {
        if (marks[graph.node_at(next.data())] == is_reached) return false;
        back = next;
        return !rules.play(back.data(), link.move ^ 1) || rules.has_changed || cell_of(back.data()) != link.cell;
    }

    void begin(const State& state) {
        if (is_reached > UINT32_MAX - 2) {
            marks.fill(0);
            is_reached = 0;
        }
        has_block = is_reached + 1;
        is_reached += 2;
        for (int index = 0; index < rules.block_count; index++)
            if (int cell = rules.block(state.data(), index); cell != NONE) marks[graph.node_of[cell]] = has_block;
        next = state;
        queue.clear();
        reach(graph.node_at(state.data()), 0, NONE, NONE);
    }
    void reach(int node, int length, int parent, int move) {
        if (std::exchange(marks[node], is_reached) != is_reached) queue.push({node, length, parent, move});
    }
};

// A task for BestFirst over true states, with the model's bounds. A subclass adds `evaluate`.
template <class Successors>
class RouteTask : public SearchTask<int, Barred> {
  public:
    template <class Emit>
    void expand(const Word* state, const Node& node, Emit emit) {
        expanded.assign(state, state + rules.words);
        successors.expand(expanded, node.label,
                          [&](const Word* next, Step step) { emit(next, cost_of(step), step.barred); });
    }
    bool would_improve(int64_t f) const { return bounds.would_improve(f); }
    void raise_lower_bound(int64_t f) { bounds.raise_lower(f); }

    // The moves between two states are not stored, but found again.
    void offer(const Vector<Visit>& path) {
        Route route;
        for (int64_t index = 1; index < path.size; index++) {
            expanded.assign(path[index - 1].state, path[index - 1].state + rules.words);
            Link best{};
            int64_t least = INT64_MAX;
            successors.expand(expanded, {}, [&](const Word* next, Step step) {
                if (cost_of(step) >= least || !std::equal(next, next + rules.words, path[index].state)) return;
                least = cost_of(step);
                best = step.last;
            });
            successors.append_walk(expanded, best, route);
            route.push_back(uint8_t(best.move));
        }
        model.offer(std::move(route));
    }

  protected:
    Model& model;
    MoveLoop& rules = model.rules();
    Bounds& bounds = model.bounds;
    const int64_t least_cost = model.task.least_cost();

    RouteTask(Model& model, Successors&& successors) : model(model), successors(std::move(successors)) {}

  private:
    Successors successors;
    State expanded;
    const Move* const moves = model.task.moves.data();

    int64_t cost_of(Step step) const { return int64_t(step.length - 1) * moves[0].cost + moves[step.last.move].cost; }
};

}  // namespace keyturn::general
