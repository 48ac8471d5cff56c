// An abstraction that omits the obstacles that a plan is unlikely to meet, and restores each that a plan does meet.
//
// At first every lock is ignored, and every object that is of no use is absent. A restored object is removed again once
// it has been moved, is of no more use, and the agent has walked on. Each of these only removes obstacles, so a true
// plan, without the actions that no longer do anything, is an abstract plan too. A shortest abstract plan that also
// wins by the true rules is therefore a shortest plan.
#pragma once

#include "minigrid/distances.hpp"

namespace keyturn::minigrid {

class Abstraction {
  public:
    Abstraction(const Rules& rules, const State& start, bool is_wanted)
        : rules(rules), task(rules.task), start(start), details(task.objects.size(), ABSENT),
          has_lock(task.doors.size()) {
        // A failed drop clears GoTo's stale cells, and putting off a strict clause that way could help. Without the
        // object that blocked it, the drop would not fail.
        auto is_strict = [](const Clause& clause) { return clause.is_strict; };
        bool may_need_obstacles =
            rules.clauses.with(GO_TO) && std::any_of(task.clauses.begin(), task.clauses.end(), is_strict);
        if (!is_wanted || may_need_obstacles) restore_all();
    }

    State root() {
        State state = start;
        for (int door = 0; door < task.door_count(); door++)
            if (state.door(door) == LOCKED && !has_lock[door]) state.set_door(door, CLOSED);
        for (int object = 0; object < task.object_count(); object++) {
            if (details[object] != ABSENT) continue;
            if (!is_on_grid(state.cell_of(object)) || rules.is_of_use(state, object)) details[object] = FORGETTABLE;
            else state.place(object, NOWHERE);
        }
        return state;
    }

    Ending step(State& state, int action, const Front& front) const {
        Ending ending = rules.step(state, action, front);
        if (action == FORWARD && state.cell() == front.cell) forget(state);
        return ending;
    }

    // Restore the obstacles that a plan runs into. It must be an abstract plan that does not win by the true rules.
    void refine(const std::string& plan) {
        State abstract = root(), truth = start;
        bool is_refined = false, states_agree = true;
        for (int action : plan) {
            Front front = rules.front_of(abstract);
            if (action == TOGGLE && front.door != NONE && start.door(front.door) == LOCKED && !has_lock[front.door]) {
                has_lock[front.door] = is_refined = true;
                states_agree = false;
            }
            if ((action == FORWARD || action == DROP) && front.terrain == EMPTY && front.object == NONE) {
                int blocker = (states_agree ? truth : start).object_at(front.cell);
                if (blocker != NONE && (details[blocker] == ABSENT || states_agree)) {
                    details[blocker] = details[blocker] == ABSENT ? FORGETTABLE : TRACKED;
                    is_refined = true;
                    states_agree = false;
                }
            }
            step(abstract, action, front);
            if (states_agree) rules.step(truth, action);
        }
        if (!is_refined) restore_all();
    }

    // So that every abstract plan keeps to the locks and the barriers.
    void restore_barriers(const Distances& distances) {
        has_lock.assign(has_lock.size(), true);
        for (int object = 0; object < task.object_count(); object++)
            if (distances.is_barrier(start, object)) details[object] = std::max(details[object], FORGETTABLE);
    }

  private:
    enum Detail { ABSENT, FORGETTABLE, TRACKED };
    const Rules& rules;
    const Task& task;
    const State start;
    std::vector<Detail> details;
    std::vector<char> has_lock;

    void restore_all() {
        details.assign(details.size(), TRACKED);
        has_lock.assign(has_lock.size(), true);
    }

    void forget(State& state) const {
        for (int object = 0; object < task.object_count(); object++) {
            if (details[object] != FORGETTABLE) continue;
            int cell = state.cell_of(object);
            if (is_on_grid(cell) && cell != start.cell_of(object) && !rules.is_of_use(state, object))
                state.place(object, NOWHERE);
        }
    }
};

}  // namespace keyturn::minigrid
