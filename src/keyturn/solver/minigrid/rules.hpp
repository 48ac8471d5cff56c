// What one action does: MiniGridEnv.step, the `step` of each stock subclass, and BabyAI's verifier.
#pragma once

#include "minigrid/task.hpp"

namespace keyturn::minigrid {

enum class Ending { NOT_YET, WON, LOST };

// The cell in front of the agent.
struct Front {
    int cell, terrain, object, door;
};

class Rules {
  public:
    const Task& task;
    const ClauseSets clauses;

    explicit Rules(const Task& task) : task(task), clauses(task), doors(task.cells(), NONE) {
        for (int index = 0; index < task.door_count(); index++) doors[task.doors[index].cell] = index;
    }

    int door_at(int cell) const { return doors[cell]; }

    Front front_of(const State& state) const {
        int cell = task.ahead(state.cell(), state.heading()), terrain = task.terrain[cell];
        return {cell, terrain, terrain == EMPTY ? state.object_at(cell) : NONE, doors[cell]};
    }

    Ending step(State& state, int action) const { return step(state, action, front_of(state)); }

    Ending step(State& state, int action, const Front& front) const {
        if (front.terrain == OUTSIDE) return Ending::LOST;  // the environment raises an error
        if (task.variant == MEMORY && action == PICKUP) action = TOGGLE;
        int held = state.hand();
        act(state, action, front);
        if (Ending ending = judge(state, {action, front, held}); ending != Ending::NOT_YET) return ending;
        if (action == FORWARD && front.terrain == GOAL) return Ending::WON;
        return action == FORWARD && front.terrain == LAVA ? Ending::LOST : Ending::NOT_YET;
    }

    // The steps of a plan after which it has won, or NONE.
    int steps_to_win(State state, const std::string& plan) const {
        for (size_t played = 0; played < plan.size();)
            if (Ending ending = step(state, plan[played++]); ending != Ending::NOT_YET)
                return ending == Ending::WON ? int(played) : NONE;
        return NONE;
    }

    // Whether it, or something inside it, has a part in a clause that is not done or fits a lock.
    bool is_of_use(const State& state, int object) const {
        const Object& it = task.objects[object];
        if (it.roles & clauses.pending_roles(state.done())) return true;
        for (int door = 0; it.shape == KEY && door < task.door_count(); door++)
            if (task.doors[door].colour == it.colour && state.door(door) == LOCKED) return true;
        return it.content != NONE && is_of_use(state, it.content);
    }

    void lift(State& state, int object) const {
        bool is_watched = task.objects[object].roles & clauses.with(GO_TO) & ~state.done();
        state.place(object, is_watched ? state.cell_of(object) | STALE : NOWHERE);
    }

    bool holds_key(const State& state, int door) const {
        int held = state.hand();
        return held != NONE && task.objects[held].shape == KEY && task.objects[held].colour == task.doors[door].colour;
    }

    static bool lists(const Clause& clause, int cell) {
        return std::find(clause.cells.begin(), clause.cells.end(), cell) != clause.cells.end();
    }

  private:
    std::vector<int> doors;

    struct Event {
        int action;
        const Front& front;  // before the action
        int held;            // likewise
    };

    void act(State& state, int action, const Front& front) const {
        if (action == LEFT || action == RIGHT) {
            state.set_heading(state.heading() + (action == LEFT ? 3 : 1));
        } else if (action == FORWARD) {
            bool is_free =
                front.door == NONE ? front.terrain != WALL && front.object == NONE : state.door(front.door) == OPEN;
            if (is_free) state.set_cell(front.cell);
        } else if (action == PICKUP) {
            if (front.object != NONE && state.hand() == NONE) {
                state.set_hand(front.object);
                lift(state, front.object);
            }
        } else if (action == DROP) {
            drop(state, front);
        } else if (action == TOGGLE) {
            toggle(state, front);
        }
    }

    void drop(State& state, const Front& front) const {
        if (state.hand() != NONE && front.terrain == EMPTY && front.object == NONE) {
            state.place(state.hand(), front.cell);
            state.set_hand(NONE);
        }
        if (!clauses.with(GO_TO)) return;
        for (int object = 0; object < task.object_count(); object++)
            if (state.cell_of(object) & STALE) state.place(object, NOWHERE);
    }

    void toggle(State& state, const Front& front) const {
        if (front.object != NONE && task.objects[front.object].shape == BOX) {
            lift(state, front.object);
            if (int content = task.objects[front.object].content; content != NONE) state.place(content, front.cell);
        } else if (front.door != NONE && (state.door(front.door) != LOCKED || holds_key(state, front.door))) {
            state.set_door(front.door, state.door(front.door) == OPEN ? CLOSED : OPEN);
        }
    }

    Ending judge(State& state, const Event& event) const {
        if (task.variant == RED_BLUE) return judge_red_blue(state, event);
        if (state.cell() == task.losing_cell) return Ending::LOST;
        int active = clauses.active(state.done());
        if (!verify(state, active, event)) return Ending::LOST;
        // The second clauses start on the step that ends the first. They have not seen the hand yet, and cannot fail.
        if (!(active & ~state.done())) verify(state, clauses.active(state.done()), {event.action, event.front, NONE});
        return state.done() == task.all_clauses() ? Ending::WON : Ending::NOT_YET;
    }

    // The first clause is to open the red door, which closing it undoes; the second is to open the blue one.
    Ending judge_red_blue(State& state, const Event& event) const {
        int door = event.front.door;
        if (event.action != TOGGLE || door == NONE) return Ending::NOT_YET;
        bool is_open = state.door(door) == OPEN;
        if (task.doors[door].roles & 2 && is_open) return state.done() ? Ending::WON : Ending::LOST;
        if (task.doors[door].roles & 1) state.set_done(is_open);
        return Ending::NOT_YET;
    }

    // Mark the clauses that this event meets. Returns false if one fails.
    bool verify(State& state, int active, const Event& event) const {
        for (; active; active &= active - 1) {
            int index = lowest_bit(active);
            if (meets(state, index, event)) state.set_done(state.done() | 1 << index);
            else if (task.clauses[index].is_strict && fails(state, index, event)) return false;
        }
        return true;
    }

    bool meets(const State& state, int index, const Event& event) const {
        const Clause& clause = task.clauses[index];
        const Front& front = event.front;
        switch (clause.verb) {
            case ENTER: return lists(clause, state.cell()) && (event.action == FORWARD || task.variant == MEMORY);
            case DECLARE:
                return event.action == DONE &&
                       (lists(clause, state.cell()) || is_beside(state, state.cell(), 1 << index));
            case GO_TO: return faces_target(state, index);
            case OPEN_DOOR:
                return event.action == TOGGLE && front.door != NONE && task.doors[front.door].roles >> index & 1 &&
                       state.door(front.door) == OPEN;
            case PICK_UP: return event.action == PICKUP && event.held == NONE && is_target(state.hand(), index);
            default:
                return event.action == DROP && state.hand() == NONE && is_target(event.held, index) &&
                       is_place_for(state, index, front.cell);
        }
    }

    // For a strict clause that the event does not meet.
    bool fails(const State& state, int index, const Event& event) const {
        bool is_picking = event.action == PICKUP && state.hand() != NONE;
        switch (task.clauses[index].verb) {
            case DECLARE: return event.action == TOGGLE || event.action == DONE;
            case OPEN_DOOR: return event.action == TOGGLE && event.front.door != NONE;
            case PICK_UP: return is_picking;
            default:
                return (is_picking && !is_target(state.hand(), index)) ||
                       (task.variant == PUT_NEAR && event.action == DROP && event.held != NONE);
        }
    }

    bool is_target(int object, int index) const { return object != NONE && task.objects[object].roles >> index & 1; }

    bool faces_target(const State& state, int index) const {
        int cell = task.ahead(state.cell(), state.heading());
        for (int object = 0; object < task.object_count(); object++)
            if (is_target(object, index) && (state.cell_of(object) & ~STALE) == cell) return true;
        return lists(task.clauses[index], cell);
    }

    bool is_place_for(const State& state, int index, int cell) const {
        bool is_listed = lists(task.clauses[index], cell);
        if (task.anchor_cell != NONE) return is_listed && has_role_on(state, task.anchor_cell, anchor_role(index));
        return is_listed || is_beside(state, cell, anchor_role(index));
    }

    bool is_beside(const State& state, int cell, int role) const {
        for (int heading = 0; heading < 4; heading++)
            if (has_role_on(state, task.ahead(cell, heading), role)) return true;
        return false;
    }

    bool has_role_on(const State& state, int cell, int role) const {
        int object = is_on_grid(cell) ? state.object_at(cell) : NONE;
        return object != NONE && task.objects[object].roles & role;
    }
};

}  // namespace keyturn::minigrid
