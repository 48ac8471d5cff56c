// A lower bound on the doors that must be opened to pass through them, which can be added to TourBound.
//
// The shut doors round a target's rooms form a cut, and one of them must be opened. So do those round the rooms beyond
// them, and so on up to the agent's room. No door is counted in two cuts.
#pragma once

#include "minigrid/rules.hpp"

namespace keyturn::minigrid {

class DoorBound {
  public:
    explicit DoorBound(const Rules& rules) : task(rules.task), rooms(task.doors.empty() ? 0 : task.cells()) {
        if (task.doors.empty() || task.door_count() > 64 || !find_rooms()) return;
        is_usable = true;
        for (const Door& door : task.doors) rooms[door.cell] = rooms_by(door.cell);
        for (int index = 0; index < task.clause_count(); index++) {
            for (int cell : task.clauses[index].cells) fixed_rooms[index] |= rooms_by(cell);
            for (const Door& door : task.doors)
                if (door.roles >> index & 1) fixed_rooms[index] |= rooms[door.cell];
        }
    }

    // Turning and walking do not change it.
    int estimate(const State& state) const {
        if (!is_usable) return 0;
        DoorSet shut = 0;  // without the targets of clauses, whose toggles TourBound counts
        for (int door = 0; door < task.door_count(); door++)
            if (state.door(door) != OPEN && !(task.doors[door].roles & ~state.done())) shut |= bit(door);
        int count = 0;
        for (int index = 0; index < task.clause_count(); index++) {
            if (state.done() >> index & 1) continue;
            bool is_put = task.clauses[index].verb == PUT;
            count += cuts(state, rooms_with(state, 1 << index) | (is_put ? 0 : fixed_rooms[index]), shut);
            if (is_put) count += cuts(state, rooms_with(state, anchor_role(index)) | fixed_rooms[index], shut);
        }
        return count;
    }

  private:
    using DoorSet = uint64_t;
    using RoomSet = uint64_t;
    const Task& task;
    std::vector<RoomSet> rooms;  // by cell; a doorway is in the rooms on all its sides
    std::array<RoomSet, MOST_CLAUSES> fixed_rooms{};
    bool is_usable = false;

    // Returns false if there are too many, or if two doors adjoin with no room between them.
    bool find_rooms() {
        int count = 0;
        std::vector<int> stack;
        for (int first = 0; first < task.cells(); first++) {
            if (rooms[first] || task.terrain[first] >= DOORWAY) continue;
            if (count == 64) return false;
            rooms[first] = bit(count++);
            for (stack.push_back(first); !stack.empty();) {
                int cell = stack.back();
                stack.pop_back();
                for (int heading = 0; heading < 4; heading++)
                    if (int next = task.ahead(cell, heading); !rooms[next] && task.terrain[next] < DOORWAY) {
                        rooms[next] = rooms[first];
                        stack.push_back(next);
                    }
            }
        }
        for (const Door& door : task.doors)
            if (task.terrain[door.cell + 1] == DOORWAY || task.terrain[door.cell + task.stride] == DOORWAY)
                return false;
        return true;
    }

    RoomSet rooms_by(int cell) const {
        RoomSet found = rooms[cell];
        if (found) return found;
        for (int heading = 0; heading < 4; heading++) found |= rooms[task.ahead(cell, heading)];
        return found;
    }

    RoomSet rooms_with(const State& state, int role) const {
        RoomSet found = 0;
        for (int object = 0; object < task.object_count(); object++) {
            if (!(task.objects[object].roles & role)) continue;
            int cell = state.cell_of(object);
            if (object == state.hand() || cell == IN_BOX) return ~RoomSet(0);
            found |= rooms[(cell & ~STALE) % task.cells()];  // a zone is within one room
        }
        return found;
    }

    // The cuts between these rooms and the agent. Their doors are taken out of `shut`.
    int cuts(const State& state, RoomSet inside, DoorSet& shut) const {
        for (int count = 0;; count++) {
            DoorSet cut = 0;
            for (RoomSet before = 0; before != inside;) {
                before = inside;
                cut = 0;
                for (int door = 0; door < task.door_count(); door++) {
                    RoomSet sides = rooms[task.doors[door].cell];
                    if (!(sides & inside) || !(sides & ~inside)) continue;
                    if (shut >> door & 1) cut |= bit(door);
                    else inside |= sides;
                }
            }
            if (inside & rooms[state.cell()] || !cut) return count;
            shut &= ~cut;
        }
    }
};

}  // namespace keyturn::minigrid
