// A cheapest route into a soft-lock: A* over true states, up to the first dead end.
//
// Settled states would not do, since some soft-locks are entered by leaving a key behind. But the true states are
// exponential in the number of things, so two abstractions first try to prove that there is no soft-lock.
#pragma once

#include "general/heuristics/losing_doors.hpp"
#include "general/retraceable_proof.hpp"
#include "general/successors.hpp"
#include "general/worst_cases.hpp"

namespace keyturn::general {

template <class Successors>
class SoftLockSearch : public RouteTask<Successors> {
  public:
    // `is_risky` has a 0 for the nodes on which every state can be won. The heuristic is the distance to the others.
    SoftLockSearch(Model& model, DeadEnds& dead_ends, const Vector<uint8_t>& is_risky, bool is_retraceable,
                   Successors&& successors)
        : Base(model, std::move(successors)), graph(model.graph()), dead_ends(dead_ends), is_risky(is_risky),
          to_risk(model.meter, model.walks().size, FAR), start(rules.start()), doors(model, is_retraceable) {
        for (int node = 0; node < graph.size(); node++) to_risk[node] = is_risky[node] ? 0 : FAR;
        model.walks().measure(to_risk.data);
    }

    // The distance from a region is 0 if it is risky and else FAR, since no macro move starts in one.
    Evaluation evaluate(const Word* state, int64_t g, Barred, Order::Kind kind) {
        int64_t moves = doors.is_ready() ? doors.estimate(state) : to_risk[graph.node_at(state)];
        if (moves >= FAR || rules.is_won(state)) return {Verdict::PRUNED};
        return {Verdict::OPEN, moves * least_cost, kind == Order::GREEDY ? greedy_rank(state, g, moves) : 0};
    }

    Verdict inspect(const Word* state, const Word* parent) {
        if (doors.is_ready()) return doors.estimate(state) ? Verdict::OPEN : Verdict::GOAL;
        int node = graph.node_at(state);
        if (parent && is_risky[node] && !can_step_back(state, parent) &&
            dead_ends.decide(dead_ends.add(state, true)) == Outlook::LOSES)
            return Verdict::GOAL;
        return graph.nodes[node].is_region ? Verdict::PRUNED : Verdict::OPEN;
    }

    // On a hard level A* takes turns with a greedy search for any soft-lock, which is reported at a limit,
    // and with the building of a better heuristic.
    void run() {
        std::optional<BestFirst<SoftLockSearch>> exact, greedy;
        exact.emplace(model.meter, *this, start, Order{Order::A_STAR});
        for (int64_t round = model.tuning.first_round, rounds = 1; !exact->advance(round); rounds++) {
            if (doors.advance(SETS_PER_EXPANSION * round)) {  // the open states' estimates are outdated
                greedy.reset();
                exact.emplace(model.meter, *this, start, Order{Order::A_STAR});
            }
            if (bounds.upper != NONE || rounds % ROUND_FACTOR) continue;
            if (!greedy) greedy.emplace(model.meter, *this, start, Order{Order::GREEDY});
            if (!greedy->advance(ROUND_FACTOR * round / GREEDY_SHARE)) continue;
            greedy.reset();
            if (bounds.upper == NONE) return;
        }
    }

  private:
    using Base = RouteTask<Successors>;
    using Base::model, Base::rules, Base::bounds, Base::least_cost;

    static constexpr int ROUND_FACTOR = 16;        // rounds between turns of greedy search, whose route prunes little
    static constexpr int SETS_PER_EXPANSION = 3;   // for LosingDoors, which leaves A* little to do
    static constexpr int GREEDY_SHARE = 8;         // expansions of A* for each of greedy search
    static constexpr int GREEDY_FLAG_MOVES = 256;  // a changed flag outweighs most walks
    static constexpr int GREEDY_H_WEIGHT = 16;     // of h over g, which only keeps the route from wandering
    const RegionGraph& graph;
    DeadEnds& dead_ends;
    const Vector<uint8_t>& is_risky;
    Vector<int> to_risk;
    const State start;
    LosingDoors doors;
    State back;

    // Prefers the states in which most flags have changed, gains apart: those are the likeliest dead ends.
    int64_t greedy_rank(const Word* state, int64_t g, int64_t moves) const {
        int64_t unchanged = 0;
        for (int word = 0; word < rules.variable_words; word++)
            unchanged += count_bits(~((state[1 + word] ^ start[1 + word]) & ~rules.task.properties.gains[word]));
        return GREEDY_FLAG_MOVES * unchanged + g + GREEDY_H_WEIGHT * moves;
    }

    // The parent can be won, since it was expanded. So can a state from which a step back dominates the parent.
    bool can_step_back(const Word* state, const Word* parent) {
        Change change = compare(rules, parent, state);
        if (change != Change::SAME && change != Change::GAIN) return false;
        if (rules.task.properties.is_retraceable) return true;
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            if (rules.cells.beside(cell_of(state), direction) != cell_of(parent)) continue;
            back.assign(state, state + rules.words);
            if (rules.play(back.data(), direction) && !rules.has_changed && back[0] == parent[0]) return true;
        }
        return false;
    }
};

// An unsolvable level has no soft-lock.
inline void find_soft_lock(Model& model) {
    State start = model.rules().start();
    DeadEnds dead_ends(model);
    int settled = dead_ends.add(start.data());
    if (model.rules().is_won(start.data()) || dead_ends.decide(settled) == Outlook::LOSES) return;
    Vector<uint8_t> is_risky(model.meter, model.graph().size());
    bool is_retraceable = RetraceableProof::applies(model);
    if (is_retraceable) {
        if (RetraceableProof(model, dead_ends).holds(model.meter, settled)) return;
        is_risky.fill(true);
    } else if (!WorstCases::applies(model) || !WorstCases(model, dead_ends).find_risks(is_risky)) {
        is_risky.fill(true);
    }
    if (!std::count(is_risky.begin(), is_risky.end(), true)) return;
    if (PushSuccessors::suits(model))
        SoftLockSearch(model, dead_ends, is_risky, is_retraceable, PushSuccessors(model, true)).run();
    else SoftLockSearch(model, dead_ends, is_risky, is_retraceable, MacroSuccessors(model, true)).run();
}

}  // namespace keyturn::general
