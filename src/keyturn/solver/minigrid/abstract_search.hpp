// A shortest plan in the present abstraction, by A*.
#pragma once

#include "minigrid/abstraction.hpp"
#include "minigrid/door_bound.hpp"
#include "minigrid/tour_bound.hpp"
#include "minigrid/zone_bound.hpp"
#include "search/best_first.hpp"

namespace keyturn::minigrid {

// Tests turn the shortcuts off.
struct Tuning {
    bool abstraction = true, heuristics = true;
    int patience = 30'000;   // work for the first search, before quick plans and cases
    bool admissible = true;  // whether the heuristic is; false only in such a search
};

// The last action to a state, and the parts of h that turning and walking leave as they are.
struct Step {
    int phase = NONE;  // NONE until they are computed
    int guide = NONE;  // in a ZoneBound
    uint8_t doors_to_open = 0, action = 0;
    bool wins = false;
};

class AbstractSearch : public SearchTask<int, Step> {
  public:
    std::string plan;                 // of the last run, or empty
    bool is_out_of_steps = false;     // whether the step limit cut anything off
    ZoneBound* zone_bound = nullptr;  // replaces the other heuristics

    AbstractSearch(Meter& meter, const Rules& rules, Abstraction& abstraction, TourBound& tours, const DoorBound& doors,
                   Tuning tuning, Bounds& bounds)
        : meter(meter), rules(rules), abstraction(abstraction), tuning(tuning), bounds(bounds), tours(tours),
          doors(doors) {}

    // Look for a plan of at most `steps`. Returns false if the work ran out: an expansion or two new phases count as
    // one.
    bool run(int steps, int64_t& work) {
        plan.clear();
        longest = steps;
        known_lower = int(bounds.lower);
        is_out_of_steps = longest < 1;
        if (longest < 1) return true;
        // The rank orders by f, and h is at least 1. So the first plan is shortest, and the search may end there.
        Step root{NONE, zone_bound ? zone_bound->root : NONE};
        BestFirst<AbstractSearch> search(meter, *this, abstraction.root().words, {Order::GREEDY}, root);
        while (work > 0) {
            int phases = tours.phase_count();
            if (search.advance(SLICE)) return true;
            work -= SLICE + (tours.phase_count() - phases) / 2;
        }
        return false;
    }

    template <class Emit>
    void expand(const uint64_t* words, const Node& node, Emit emit) {
        bounds.raise_lower(node.g + node.h);
        meter.spend(2 + task.object_count() / 8);
        state.load(words);
        Front front = rules.front_of(state);
        for (int action : {DONE, TOGGLE, DROP, PICKUP, LEFT, RIGHT, FORWARD}) {
            if (tuning.heuristics && node.g > 0 && is_idle(action, front)) continue;
            next.load(words);
            Ending ending = abstraction.step(next, action, front);
            Step step{node.label.phase, node.label.guide, node.label.doors_to_open, uint8_t(action),
                      ending == Ending::WON};
            if (step.wins) return emit(won.data(), 1, step);
            if (ending == Ending::LOST || next.words == state.words) continue;
            if (action == TOGGLE && is_idle_closing(front.door)) continue;
            if (action > FORWARD || next.done() != state.done()) step.phase = NONE;
            if (zone_bound && (action <= FORWARD || action == TOGGLE || next.hand() != state.hand()))
                step.guide = zone_bound->follow(step.guide, {action, front.object}, next.pose());
            emit(next.words.data(), 1, step);
        }
    }

    Evaluation evaluate(const uint64_t* words, int64_t g, Step& step, Order::Kind) {
        if (step.wins) return {Verdict::GOAL};
        int h = tuning.heuristics ? estimate(words, step) : 1;
        if (g == 0) return {Verdict::OPEN};  // at the root, h misses a clause that is met by standing still
        if (g + h > longest) {
            is_out_of_steps |= h < FAR;
            return {Verdict::PRUNED};
        }
        // No plan is shorter than a coarser abstraction's, so up to that length the least h goes first.
        return {Verdict::OPEN, h, std::max(g + h, known_lower) << 32 | h};
    }

    void offer(const Vector<Visit>& path) {
        for (int64_t index = 1; index < path.size; index++) plan += char(path[index].label.action);
    }

  private:
    static constexpr int SLICE = 16;  // expansions between two counts of the work
    Meter& meter;
    const Rules& rules;
    const Task& task = rules.task;
    Abstraction& abstraction;
    const Tuning tuning;
    Bounds& bounds;
    TourBound& tours;
    const DoorBound& doors;
    State state{task}, next{task};
    // A winning action may change nothing, so it leads to these words, which no state has.
    const std::vector<uint64_t> won = std::vector<uint64_t>(state.width(), UINT64_MAX);
    int64_t longest = 0, known_lower = 0;

    int estimate(const uint64_t* words, Step& step) {
        if (zone_bound) return std::max(1, zone_bound->estimate(step.guide));
        next.load(words);
        if (step.phase == NONE) {
            step.phase = tours.phase_of(next);
            step.doors_to_open = uint8_t(tours.has_other_goals() ? 0 : doors.estimate(next));
        }
        return std::max(1, tours.estimate(step.phase, next.pose()) + step.doors_to_open);
    }

    // After the first step, an action that changes nothing meets no clause that the step before it did not.
    bool is_idle(int action, const Front& front) const {
        switch (action) {
            case DONE: return !rules.clauses.with(DECLARE);
            case TOGGLE: return front.door == NONE && front.object == NONE;
            case DROP: return state.hand() == NONE && !rules.clauses.with(GO_TO);
            case PICKUP: return state.hand() != NONE || front.object == NONE;
            default: return action == FORWARD && front.terrain == WALL;
        }
    }

    // An open door allows all that a closed one does, except to be opened for a clause.
    bool is_idle_closing(int door) const {
        return tuning.heuristics && door != NONE && state.door(door) == OPEN && next.done() == state.done() &&
               !(task.doors[door].roles & ~state.done());
    }
};

}  // namespace keyturn::minigrid
