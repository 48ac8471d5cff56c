// A MiniGrid episode at one moment, as plain data, and the states that can follow it.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "search/machine.hpp"

namespace keyturn::minigrid {

constexpr int NONE = -1, FAR = 1 << 29;

// These have the same numbers in keyturn/minigrid/task.py.
enum Action { LEFT, RIGHT, FORWARD, PICKUP, DROP, TOGGLE, DONE, ACTIONS };
enum Terrain { EMPTY, FLOOR, GOAL, LAVA, DOORWAY, WALL, OUTSIDE };
enum Shape { KEY, BALL, BOX };
enum DoorState { OPEN, CLOSED, LOCKED };
enum Verb { ENTER, DECLARE, GO_TO, OPEN_DOOR, PICK_UP, PUT };
enum Variant { STANDARD, MEMORY, PUT_NEAR, RED_BLUE };

// The cell of an object that is not on the grid. GoTo still sees the cell that it was last on until the next drop:
// that cell is kept, with the flag STALE. Cells 0 and 1 are outside the grid, so they are free to mean this.
constexpr int NOWHERE = 0, IN_BOX = 1, STALE = 1 << 15;
inline bool is_on_grid(int cell) { return cell > IN_BOX && cell < STALE; }

// A role is a part that an object plays in a clause: bit `c` for the target of clause `c`, and bit `c + MOST_CLAUSES`
// for what that target must be put next to.
constexpr int MOST_CLAUSES = 4;
inline int anchor_role(int clause) { return 1 << (clause + MOST_CLAUSES); }

struct Object {
    int shape, colour, cell, content, roles;
};

struct Door {
    int colour, cell, state, roles;
};

struct Clause {
    int verb;
    bool is_second, is_strict;  // a second clause counts only once all the others are done
    std::vector<int> cells;     // to enter, to stand on, to face or to drop on, besides those that objects give
};

struct Task {
    int stride;           // the grid has a border of OUTSIDE
    std::string terrain;  // a Terrain for each cell
    int cell, heading, hand, done, steps_left;
    int variant, losing_cell;
    int anchor_cell;  // unless it is NONE, only a listed cell counts for putting, and only while an anchor lies on this
    std::vector<Object> objects;
    std::vector<Door> doors;
    std::vector<Clause> clauses;

    int cells() const { return int(terrain.size()); }
    int object_count() const { return int(objects.size()); }
    int door_count() const { return int(doors.size()); }
    int clause_count() const { return int(clauses.size()); }
    int all_clauses() const { return (1 << clause_count()) - 1; }
    int ahead(int from, int towards) const {
        return from + (towards & 1 ? stride : 1) * (towards & 2 ? -1 : 1);  // east, south, west, north
    }
};

inline int pose_of(int cell, int heading) { return 4 * cell + heading; }

// Sets of clauses, as bits.
class ClauseSets {
  public:
    explicit ClauseSets(const Task& task) : all(task.all_clauses()) {
        for (int index = 0; index < task.clause_count(); index++) {
            by_verb[task.clauses[index].verb] |= 1 << index;
            if (!task.clauses[index].is_second) first |= 1 << index;
        }
    }
    int with(Verb verb) const { return by_verb[verb]; }
    int active(int done) const { return (first & ~done ? first : all) & ~done; }
    int pending_roles(int done) const { return (all & ~done) * (1 + anchor_role(0)); }

  private:
    int all, first = 0;
    std::array<int, PUT + 1> by_verb{};
};

// Fields of 16 bits, packed into words for a StateTable.
class Fields {
  public:
    std::vector<uint64_t> words;

    explicit Fields(int count) : words((count + 3) / 4) {}
    int width() const { return int(words.size()); }
    int get(int field) const { return int(words[field >> 2] >> 16 * (field & 3) & 0xFFFF); }
    void set(int field, int value) { words[field >> 2] ^= uint64_t(get(field) ^ value) << 16 * (field & 3); }
    void load(const uint64_t* from) { std::copy_n(from, words.size(), words.data()); }
};

class State : public Fields {
  public:
    explicit State(const Task& task)
        : Fields(OBJECTS + task.object_count() + (task.door_count() + 7) / 8), doors(OBJECTS + task.object_count()) {
        set_cell(task.cell);
        set_heading(task.heading);
        set_hand(task.hand);
        set_done(task.done);
        for (int index = 0; index < task.object_count(); index++) place(index, task.objects[index].cell);
        for (int index = 0; index < task.door_count(); index++) set_door(index, task.doors[index].state);
    }

    int cell() const { return get(CELL); }
    int heading() const { return get(HEADING); }
    int pose() const { return pose_of(cell(), heading()); }
    int hand() const { return get(HAND) - 1; }
    int done() const { return get(CLAUSES_DONE); }
    int cell_of(int object) const { return get(OBJECTS + object); }
    int door(int index) const { return get(doors + index / 8) >> index % 8 * 2 & 3; }

    void set_cell(int cell) { set(CELL, cell); }
    void set_heading(int heading) { set(HEADING, heading & 3); }
    void set_hand(int object) { set(HAND, object + 1); }
    void set_done(int clauses) { set(CLAUSES_DONE, clauses); }
    void place(int object, int cell) { set(OBJECTS + object, cell); }
    void set_door(int index, int state) {
        set(doors + index / 8, get(doors + index / 8) ^ (door(index) ^ state) << index % 8 * 2);
    }

    int object_at(int cell) const {
        for (int field = OBJECTS; field < doors; field++)
            if (get(field) == cell) return field - OBJECTS;
        return NONE;
    }

  private:
    enum { CELL, HEADING, HAND, CLAUSES_DONE, OBJECTS };
    int doors;  // the first field of doors, which take two bits each
};

}  // namespace keyturn::minigrid
