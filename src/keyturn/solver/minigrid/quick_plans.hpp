// Plans that need not be shortest, so that a result at a limit has one.
#pragma once

#include "minigrid/refining_search.hpp"

namespace keyturn::minigrid {

class QuickPlans {
  public:
    QuickPlans(Meter& meter, const Rules& rules, Distances& distances, Tuning tuning)
        : meter(meter), rules(rules), task(rules.task), distances(distances), tuning(tuning) {}

    // The better of two attempts, or an empty plan.
    std::string find(const State& start, int steps) {
        std::string plan = search(start, steps, false);
        if (task.clause_count() == 1 || task.variant != STANDARD) return plan;
        std::string other = clause_by_clause(start, plan.empty() ? steps : int(plan.size()) - 1);
        return other.empty() ? plan : other;
    }

  private:
    static constexpr int WORK = 30'000;  // as much as `patience`, so that quick plans take little time
    Meter& meter;
    const Rules& rules;
    const Task& task;
    Distances& distances;
    Tuning tuning;

    std::string search(const State& from, int steps, bool admissible) {
        tuning.admissible = admissible;
        Bounds found;
        found.lower = 1;
        RefiningSearch(meter, rules, from, distances, tuning, found).run(steps, WORK);
        return found.route;
    }

    // A plan for one clause as if the others were done, then for the next from where it ends.
    std::string clause_by_clause(State state, int steps) {
        std::string plan;
        for (int round = 0; round < task.clause_count() && state.done() != task.all_clauses(); round++) {
            State alone = state;
            alone.set_done(task.all_clauses() ^ 1 << lowest_bit(rules.clauses.active(state.done())));
            std::string part = search(alone, steps - int(plan.size()), true);
            if (part.empty()) part = search(alone, steps - int(plan.size()), false);
            if (part.empty()) break;
            for (int action : part) {
                plan += char(action);
                Ending ending = rules.step(state, action);
                if (ending != Ending::NOT_YET) return ending == Ending::WON ? plan : "";
            }
        }
        return "";
    }
};

}  // namespace keyturn::minigrid
