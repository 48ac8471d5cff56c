// Turns and steps between poses, on the grid without its objects. A table is made when it is first asked for.
#pragma once

#include "minigrid/rules.hpp"
#include "search/state_table.hpp"

namespace keyturn::minigrid {

// A barrier is a door, or an object that starts beside one and must be picked up to clear its cell. In a set of them,
// the doors have the first bits. Those past the 64th are in no set, which only weakens the heuristic.
using Barriers = uint64_t;
inline Barriers barrier_bit(int index) { return index < 64 ? bit(index) : 0; }

class Distances {
  public:
    Distances(Meter& meter, const Rules& rules)
        : meter(meter), task(rules.task), poses(4 * task.cells()), keys(meter, 2), tables(meter), queue(meter, poses),
          barriers(task.cells()) {
        int count = 0;
        for (const Door& door : task.doors) barriers[door.cell] = barrier_bit(count++);
        std::vector<int> blocked;
        for (const Object& object : task.objects)
            for (int heading = 0; heading < 4 && is_on_grid(object.cell) && object.shape != BOX; heading++)
                if (rules.door_at(task.ahead(object.cell, heading)) != NONE) blocked.push_back(object.cell);
        if (blocked.size() > MOST_BLOCKERS) return;
        for (int cell : blocked) barriers[cell] = barrier_bit(count++);
    }

    Barriers barrier_at(int cell) const { return is_on_grid(cell) ? barriers[cell] : 0; }
    bool is_barrier(const State& state, int object) const {
        return state.cell_of(object) == task.objects[object].cell && barrier_at(state.cell_of(object));
    }
    bool can_stand_on(int cell, Barriers barred) const {
        return task.terrain[cell] < WALL && !(barred & barriers[cell]);
    }

    // The table of distances to a pose, round the barriers that are barred.
    int table_to(int pose, Barriers barred) {
        uint64_t key[] = {uint64_t(pose), barred};
        int table = keys.add(key);
        if (keys.fresh) fill(tables.extend(poses), pose, barred);
        return table;
    }

    int from(int pose, int table) const {
        int steps = tables[int64_t(table) * poses + pose];
        return steps == UNREACHED ? FAR : steps;
    }

  private:
    static constexpr int UNREACHED = 0xFFFF;
    static constexpr size_t MOST_BLOCKERS = 4;  // each doubles the tables, and more cost more than they save
    Meter& meter;
    const Task& task;
    const int poses;
    ScopedTable keys;
    Vector<uint16_t> tables;
    Vector<int> queue;
    std::vector<Barriers> barriers;  // by cell

    // Breadth-first search, backwards.
    void fill(uint16_t* steps, int target, Barriers barred) {
        std::fill_n(steps, poses, UNREACHED);
        const int behind[] = {-4, -4 * task.stride, 4, 4 * task.stride};
        int *head = queue.data, *tail = queue.data;
        for (steps[*tail++ = target] = 0; head < tail; head++) {
            int pose = *head, next = std::min(steps[pose] + 1, UNREACHED - 1);
            for (int turned : {pose ^ 1, pose ^ 3})
                if (steps[turned] == UNREACHED) steps[*tail++ = turned] = uint16_t(next);
            int back = pose + behind[pose & 3];
            if (steps[back] == UNREACHED && can_leave(back >> 2, barred)) steps[*tail++ = back] = uint16_t(next);
        }
        meter.spend(poses / 16);
    }

    // The episode ends on a goal and on lava.
    bool can_leave(int cell, Barriers barred) const {
        int terrain = task.terrain[cell];
        return (terrain <= FLOOR || terrain == DOORWAY) && !(barred & barriers[cell]);
    }
};

}  // namespace keyturn::minigrid
