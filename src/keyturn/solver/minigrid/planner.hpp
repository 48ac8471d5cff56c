// A shortest plan. One short search ends most tasks. A hard one is split into cases.
#pragma once

#include <map>

#include "minigrid/case_search.hpp"
#include "minigrid/cases.hpp"
#include "minigrid/quick_plans.hpp"

namespace keyturn::minigrid {

class Planner {
  public:
    bool is_out_of_steps = false;  // whether the step limit cut off any of the last search

    Planner(Meter& meter, const Rules& rules, const State& start, int steps_left, Tuning tuning, Bounds& bounds)
        : meter(meter), rules(rules), task(rules.task), start(start), steps_left(steps_left), tuning(tuning),
          bounds(bounds), distances(meter, rules) {}

    void run() {
        RefiningSearch search(meter, rules, start, distances, tuning, bounds);
        if (!search.run(steps_left, tuning.patience)) {
            if (tuning.heuristics && is_monotone(task, start)) return search_cases();
            keep(QuickPlans(meter, rules, distances, tuning).find(start, steps_left));
            search.run(steps_left, INT64_MAX);
        }
        is_out_of_steps = search.is_out_of_steps();
    }

  private:
    static constexpr size_t QUICK_CASES = 3;  // the first so many are tried for a quick plan, until one has it
    static constexpr size_t ZONE_LEVELS = 3;  // which take a room of 6x6 down to zones of 2x2 or less
    Meter& meter;
    const Rules& rules;
    const Task& task;
    const State& start;
    const int steps_left;
    const Tuning tuning;
    Bounds& bounds;
    Distances distances;

    // Always works on the case with the least lower bound, which is thus a lower bound for the task.
    void search_cases() {
        Cases cases(meter, task, start);
        std::vector<Zones> zones{Zones(task)};
        while (zones.size() < ZONE_LEVELS) zones.push_back(zones.back().halved().halved());
        std::map<int, CaseSearch> searches;  // by leaf
        Scoped<Heap> open(meter);
        open.push(bounds.lower, 0, Cases::ROOT);
        while (!open.empty()) {
            auto [lower, turns, node] = open.pop();
            bounds.raise_lower(lower);
            is_out_of_steps = lower > steps_left;
            if (!bounds.has_gap() || is_out_of_steps) return;
            if (!cases.is_leaf(node)) {
                cases.split(node, [&, least = lower](int child) {
                    if (int64_t steps = estimate(cases, child); steps < FAR)
                        open.push(std::max(least, steps), 0, child);
                });
                continue;
            }
            CaseSearch& search =
                searches.try_emplace(node, meter, cases.task_of(node), start, distances, zones, tuning).first->second;
            if (turns == 0 && !bounds.has_route() && searches.size() <= QUICK_CASES)
                keep(QuickPlans(meter, search.rules, distances, tuning).find(start, steps_left));
            search.bounds.raise_lower(lower);
            search.advance(bounds.has_route() ? int(bounds.upper) - 1 : steps_left);
            keep(search.bounds.route);
            open.push(search.bounds.lower, turns + 1, node);
        }
    }

    // A lower bound for a case, from the clauses whose parts are all filled.
    int estimate(const Cases& cases, int node) {
        meter.spend(task.cells() / 16 + task.object_count());
        Task narrowed = cases.task_of(node);
        Rules narrowed_rules(narrowed);
        State state = start;
        state.set_done(start.done() | cases.open_clauses(node));
        TourBound tours(meter, narrowed_rules, distances, true);
        return tours.estimate(tours.phase_of(state), state.pose()) + DoorBound(narrowed_rules).estimate(state);
    }

    // A plan that wins, perhaps before its end, or an empty one for none.
    void keep(const std::string& plan) {
        if (int steps = rules.steps_to_win(start, plan); steps != NONE) bounds.offer(plan.substr(0, steps), steps);
    }
};

// The bounds are for what follows the action `first`, unless that is NONE. If it wins, their route is empty.
// Returns whether the step limit cut off any of the last search.
inline bool find_plan(Meter& meter, const Task& task, int first, Tuning tuning, Bounds& bounds) {
    Rules rules(task);
    State start(task);
    Ending ending = first == NONE ? Ending::NOT_YET : rules.step(start, first);
    if (ending == Ending::WON) bounds.lower = bounds.upper = 0;
    if (ending != Ending::NOT_YET) return false;
    Planner planner(meter, rules, start, task.steps_left - (first != NONE), tuning, bounds);
    planner.run();
    return planner.is_out_of_steps;
}

inline bool changes_nothing(const Task& task, int action) {
    State state(task);
    return Rules(task).step(state, action) == Ending::NOT_YET && state.words == State(task).words;
}

}  // namespace keyturn::minigrid
