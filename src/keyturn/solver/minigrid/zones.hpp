// A relaxation in which a dropped object lies in a zone: on whichever of that zone's cells it is next wanted.
//
// The only objects in the way are the barriers, a door never closes, and a box is never destroyed. A relaxed state
// simulates a true one if it has at least the same clauses done and doors open, and each object that still matters is
// in the hand, or on the cell or in its zone, as it truly is. It can then follow every true plan, by skipping the
// actions that do nothing for it, and wins no later. In the same way it simulates a state with smaller zones.
#pragma once

#include "minigrid/distances.hpp"

namespace keyturn::minigrid {

// A partition of the cells on which an object can lie. In a state, a zone takes the place of a cell. Its number is that
// of one of its cells plus the number of cells.
class Zones {
  public:
    struct Entrance {
        int room, pose;  // outside the room, and facing it
    };
    std::vector<Entrance> entrances;

    // The rooms.
    explicit Zones(const Task& task) : cells(task.cells()), stride(task.stride), zones(cells) {
        for (int first = 0; first < cells; first++)
            for (std::vector<int> stack{first}; !stack.empty();) {
                int cell = stack.back();
                stack.pop_back();
                if (zones[cell] || task.terrain[cell] != EMPTY) continue;
                zones[cell] = cells + first;
                for (int heading = 0; heading < 4; heading++) stack.push_back(task.ahead(cell, heading));
            }
        for (int cell = 0; cell < cells; cell++)
            for (int heading = 0; heading < 4 && !zones[cell] && task.terrain[cell] < WALL; heading++)
                if (int room = zones[task.ahead(cell, heading)]) entrances.push_back({room, pose_of(cell, heading)});
    }

    int of(int cell) const { return zones[cell]; }
    bool covers(int place, int cell) const { return place == cell || (place == zones[cell] && place); }

    // Each zone cut in two, across its longer side.
    Zones halved() const {
        struct Box {
            std::array<int, 2> low{FAR, FAR}, high{}, halves{};
        };
        std::vector<Box> boxes(cells);
        auto along = [&](int axis, int cell) { return axis ? cell / stride : cell % stride; };
        for (int cell = 0; cell < cells; cell++)
            for (int axis = 0; axis < 2 && zones[cell]; axis++) {
                Box& box = boxes[zones[cell] - cells];
                box.low[axis] = std::min(box.low[axis], along(axis, cell));
                box.high[axis] = std::max(box.high[axis], along(axis, cell));
            }
        Zones finer = *this;
        for (int cell = 0; cell < cells; cell++) {
            if (!zones[cell]) continue;
            Box& box = boxes[zones[cell] - cells];
            int axis = box.high[1] - box.low[1] > box.high[0] - box.low[0];
            int& half = box.halves[2 * along(axis, cell) > box.low[axis] + box.high[axis]];
            finer.zones[cell] = half = half ? half : cells + cell;
        }
        return finer;
    }

  private:
    int cells, stride;
    std::vector<int> zones;  // by cell, or 0
};

// An action, with the object that a pickup takes.
struct Move {
    int action, object = NONE;
};

// Whether it never hurts to have a clause done early, and a task has nothing that Cases and ZoneRules leave out: other
// verbs than BabyAI's, another way to win, or objects in boxes.
inline bool is_monotone(const Task& task, const State& start) {
    constexpr int MOST_CELLS = 4096;  // ZoneBound has a table over the poses for each arrangement
    auto is_plain = [](const Clause& clause) { return clause.verb >= GO_TO && !clause.is_strict; };
    auto is_empty = [](const Object& object) { return object.content == NONE; };
    // A first action that meets a clause to go to something may also count as picking up what is already in hand.
    ClauseSets clauses(task);
    int held_roles = start.hand() == NONE ? 0 : task.objects[start.hand()].roles & ~start.done();
    if (held_roles & clauses.with(PICK_UP) && clauses.active(start.done()) & clauses.with(GO_TO)) return false;
    return task.variant == STANDARD && task.cells() <= MOST_CELLS &&
           task.terrain.find(char(GOAL)) == std::string::npos &&
           std::all_of(task.clauses.begin(), task.clauses.end(), is_plain) &&
           std::all_of(task.objects.begin(), task.objects.end(), is_empty);
}

// It works on arrangements: states whose pose is 0.
class ZoneRules {
  public:
    const Task& task;

    ZoneRules(const Rules& rules, const Distances& distances, const Zones& zones)
        : task(rules.task), rules(rules), clauses(rules.clauses), distances(distances), zones(zones) {
        State state(task);
        for (int object = 0; object < task.object_count(); object++)
            if (matters(state, object)) objects.push_back(object);
    }

    bool has_go_to() const { return clauses.with(GO_TO); }

    State first_arrangement(const State& start) const {
        State state = start;
        state.set_cell(0);
        state.set_heading(0);
        complete(state, faced(state, task.ahead(start.cell(), start.heading())));
        for (int object = 0; object < task.object_count(); object++)
            if (!matters(state, object)) state.place(object, NOWHERE);
        return state;
    }

    // Calls `visit(move, pose after it)`.
    template <class Visit>
    void for_moves(const State& state, int pose, Visit visit) const {
        int front = task.ahead(pose >> 2, pose & 3), terrain = task.terrain[front];
        visit({LEFT}, (pose & ~3) | ((pose + 3) & 3));
        visit({RIGHT}, (pose & ~3) | ((pose + 1) & 3));
        // A step onto lava wins if the agent then faces its last target. TourBound prunes the others.
        bool is_free = terrain == DOORWAY
                           ? state.door(rules.door_at(front)) == OPEN
                           : terrain <= LAVA && (!distances.barrier_at(front) || state.object_at(front) == NONE);
        if (is_free) visit({FORWARD}, pose_of(front, pose & 3));
        if (terrain == DOORWAY) visit({TOGGLE}, pose);
        if (terrain != EMPTY) return;
        if (state.hand() != NONE) return visit({DROP}, pose);
        for (int object : objects)
            if (zones.covers(state.cell_of(object), front)) visit({PICKUP, object}, pose);
    }

    // Whether a move changes an arrangement; if so, `next` is the new one. The agent faces `front` afterwards.
    bool apply(const State& state, Move move, int front, State& next) const {
        if (move.action <= FORWARD && !(faced(state, front) & clauses.active(state.done()))) return false;
        int held = state.hand(), door = rules.door_at(front), met = 0;
        bool has_unlocked = false;
        next.load(state.words.data());
        if (move.action == PICKUP && state.cell_of(move.object) != NOWHERE) {
            next.set_hand(move.object);
            rules.lift(next, move.object);
            met = task.objects[move.object].roles & clauses.with(PICK_UP);
        } else if (move.action == DROP && held != NONE) {
            met = put(state, front);
            next.set_hand(NONE);
            next.place(held, rules.is_of_use(state, held) ? zones.of(front) : NOWHERE);
        } else if (move.action == TOGGLE && door != NONE) {
            has_unlocked = state.door(door) == LOCKED;
            if (has_unlocked && !rules.holds_key(state, door)) return false;
            next.set_door(door, OPEN);
            met = task.doors[door].roles & clauses.with(OPEN_DOOR);
        }
        complete(next, met | faced(next, front));
        if (has_unlocked || next.done() != state.done())
            for (int object : objects)
                if (!matters(next, object)) next.place(object, NOWHERE);
        return next.words != state.words;
    }

  private:
    const Rules& rules;
    const ClauseSets& clauses;
    const Distances& distances;
    const Zones& zones;
    std::vector<int> objects;  // that may matter

    bool matters(const State& state, int object) const {
        return rules.is_of_use(state, object) || distances.is_barrier(state, object);
    }

    void complete(State& state, int met) const {
        for (int half = 0; half < 2; half++) state.set_done(state.done() | (met & clauses.active(state.done())));
    }

    // The clauses to go to something that are met by facing a cell.
    int faced(const State& state, int cell) const {
        int wanted = clauses.with(GO_TO) & ~state.done(), met = listing(wanted, cell);
        if (!wanted) return 0;
        for (int object : objects)
            if (zones.covers(state.cell_of(object) & ~STALE, cell)) met |= task.objects[object].roles & wanted;
        return met;
    }

    // The active clauses that are met by dropping the object in hand on a cell.
    int put(const State& state, int cell) const {
        int wanted = task.objects[state.hand()].roles & clauses.with(PUT) & clauses.active(state.done());
        int met = listing(wanted, cell);
        for (int object : objects) {
            int anchored = task.objects[object].roles >> MOST_CLAUSES & wanted;
            for (int heading = 0; anchored && heading < 4; heading++)
                if (zones.covers(state.cell_of(object), task.ahead(cell, heading))) met |= anchored;
        }
        return met;
    }

    // Those of some clauses that list a cell.
    int listing(int wanted, int cell) const {
        int found = 0;
        for (; wanted; wanted &= wanted - 1)
            if (Rules::lists(task.clauses[lowest_bit(wanted)], cell)) found |= wanted & -wanted;
        return found;
    }
};

}  // namespace keyturn::minigrid
