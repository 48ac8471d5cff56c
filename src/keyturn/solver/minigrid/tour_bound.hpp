// A lower bound on the turns, steps, pickups and drops that remain, and the toggles of boxes and of target doors.
//
// It is the optimum of a relaxed problem. A door is barred only while it is locked, and until a key has been carried to
// a door of its colour. An object bars its cell only if it is a barrier, until it has been held. An object that is
// dropped to free the hand is "loose": it lies wherever it is next wanted. The order of the clauses and the single hand
// are kept.
//
// A phase is a relaxed state without the agent's pose. Its value from any pose is the least, over its waypoints, of the
// distance to the waypoint plus the cost from there on.
#pragma once

#include <tuple>

#include "minigrid/zones.hpp"

namespace keyturn::minigrid {

class TourBound {
  public:
    // Without `has_loose`, a dropped object is lost. That is no lower bound, but leads straight to a plan that carries
    // each object all the way at once.
    TourBound(Meter& meter, const Rules& rules, Distances& distances, bool has_loose)
        : meter(meter), task(rules.task), clauses(rules.clauses), distances(distances), has_loose(has_loose),
          keys(meter, Phase(task).width()), values(meter), waypoints(meter), candidates(meter),
          uses(task.objects.size()), scratch(task) {
        State start(task);
        for (int object = 0; object < task.object_count(); object++) {
            const Object& it = task.objects[object];
            uses[object] = it.roles | (it.shape == KEY ? key_use(it.colour) : 0);
            for (int rest = uses[object]; rest; rest &= rest - 1) shared_uses[lowest_bit(rest)] |= uses[object];
            if (rules.is_of_use(start, object) || it.content != NONE || barrier_of(object)) objects.push_back(object);
        }
        if (!clauses.with(ENTER) || task.variant == MEMORY)
            for (int cell = 0; cell < task.cells(); cell++)
                if (task.terrain[cell] == GOAL) other_goals.push_back(cell);
    }

    // Whether a goal cell can end the episode before the mission does.
    bool has_other_goals() const { return !other_goals.empty(); }

    int phase_count() const { return keys.count; }

    // With `rooms`, objects may be in those. Such an object is loose from when the agent is in its room.
    int phase_of(const State& state, const Zones* rooms = nullptr) {
        if (rooms) entrances = &rooms->entrances;
        Phase& phase = scratch;
        std::fill(phase.words.begin(), phase.words.end(), 0);
        phase.set(DONE_CLAUSES, state.done());
        for (int door = 0; door < task.door_count(); door++)
            if (state.door(door) == LOCKED) phase.barred() |= barrier_bit(door);
        for (int object : objects) {
            int cell = state.cell_of(object);
            if (cell == NOWHERE || cell == IN_BOX) continue;
            if (is_room(cell & ~STALE) && (cell & STALE || cell == rooms->of(state.cell()))) {
                phase.add(LOOSE, uses[object] & (cell & STALE ? clauses.with(GO_TO) : ~0));
                continue;
            }
            phase.set(CELLS + object, cell);
            if (cell & STALE || is_room(cell)) continue;
            if (cell == task.objects[object].cell) phase.barred() |= distances.barrier_at(cell);
            for (int inner = object; (inner = task.objects[inner].content) != NONE;) {
                phase.set(CELLS + inner, cell);
                phase.boxed() |= object_bit(inner);
            }
        }
        if (state.hand() != NONE) hold(phase, state.hand());
        return intern(phase);
    }

    int estimate(int phase, int pose) const {
        const Value& value = values[phase];
        int least = value.anywhere;
        for (int64_t index = value.begin; index < value.end && waypoints[index].rest < least; index++)
            least = std::min(least, waypoints[index].rest + distances.from(pose, waypoints[index].table));
        return least;
    }

  private:
    // A use is a role, or to be a key of some colour. HELD has the uses of the object in hand, and FULL. HELD_OBJECT
    // is its index plus one if it has several uses. An object's cell is kept only while it is needed or is a barrier.
    enum { DONE_CLAUSES = 8, LOOSE, HELD, HELD_OBJECT, CELLS };
    static constexpr int FULL = 1 << 2 * MOST_CLAUSES, KEY_USES = 0xFFFF & -2 * FULL;
    struct Phase : Fields {
        explicit Phase(const Task& task) : Fields(CELLS + task.object_count()) {}
        Barriers& barred() { return words[0]; }
        Barriers barred() const { return words[0]; }
        uint64_t& boxed() { return words[1]; }  // the objects that are inside a box
        void add(int field, int bits) { set(field, get(field) | bits); }
    };
    struct Waypoint {
        int table, pose, rest;
    };
    struct Value {
        int64_t begin, end;  // of its waypoints, which are sorted by `rest`
        int anywhere;        // the cost of finishing without a move
    };
    // A value while it is being worked out. Its waypoints are the candidates from `begin` on.
    struct Draft {
        const Phase& phase;
        int64_t begin;
        int anywhere;
    };

    Meter& meter;
    const Task& task;
    const ClauseSets& clauses;
    Distances& distances;
    const bool has_loose;
    ScopedTable keys;
    Vector<Value> values;
    Vector<Waypoint> waypoints, candidates;
    std::vector<int> objects;           // those that can matter
    std::vector<int> uses;              // by object
    std::array<int, 16> shared_uses{};  // that an object with each use may have
    std::vector<int> other_goals;
    const std::vector<Zones::Entrance>* entrances = nullptr;
    Phase scratch;

    // MiniGrid has six colours. Any that a user adds share one bit, which only weakens the bound.
    static int key_use(int colour) { return 2 * FULL << std::min(colour, 6); }
    Barriers barrier_of(int object) const { return distances.barrier_at(task.objects[object].cell); }
    bool is_room(int place) const { return place >= task.cells() && place < STALE; }
    static uint64_t object_bit(int object) { return object < 64 ? bit(object) : 0; }

    void hold(Phase& phase, int object) const {
        phase.set(HELD, FULL | uses[object]);
        phase.set(HELD_OBJECT, object + 1);
        phase.barred() &= ~barrier_of(object);
        while ((object = task.objects[object].content) != NONE) phase.add(LOOSE, uses[object]);
    }

    static void empty_hand(Phase& phase) {
        phase.set(HELD, 0);
        phase.set(HELD_OBJECT, 0);
    }
    void release(Phase& phase) const {
        phase.add(LOOSE, has_loose ? phase.get(HELD) & ~FULL : 0);
        empty_hand(phase);
    }

    // Mark those of these clauses as done that are active, or thereby become active.
    void complete(Phase& phase, int met) const {
        for (int half = 0; half < 2; half++) phase.add(DONE_CLAUSES, met & clauses.active(phase.get(DONE_CLAUSES)));
    }

    // Clear what can no longer matter, so that equal phases are stored once.
    void normalise(Phase& phase) const {
        complete(phase, phase.get(LOOSE) & clauses.with(GO_TO));
        int pending = clauses.pending_roles(phase.get(DONE_CLAUSES)) | keys_needed(phase);
        phase.set(LOOSE, phase.get(LOOSE) & pending);
        phase.set(HELD, phase.get(HELD) & (pending | FULL));
        int held = phase.get(HELD) & ~FULL;
        if (count_bits(held) < 2) phase.set(HELD_OBJECT, 0);
        // With one use in hand, no other object is needed for it: this one is used, or becomes loose.
        int in_hand = count_bits(held) == 1 ? held & (clauses.with(PICK_UP) | clauses.with(PUT) | KEY_USES) : 0;
        int wanted = pending & ~phase.get(LOOSE) & ~in_hand;
        for (int object : objects)
            if (!(uses[object] & wanted) && !(barrier_of(object) & phase.barred())) {
                phase.set(CELLS + object, NOWHERE);
                phase.boxed() &= ~object_bit(object);
            }
    }

    int intern(Phase& phase) {
        normalise(phase);
        if (int known = keys.find(phase.words.data()); known != NONE) return known;
        Value value = evaluate(phase);
        values.push(value);
        return keys.add(phase.words.data());
    }

    // Every event leads to a phase with more done, more loose, fewer barriers, or else an emptier hand.
    Value evaluate(const Phase& phase) {
        int done = phase.get(DONE_CLAUSES);
        if (done == task.all_clauses()) return {0, 0, 0};
        Draft draft{phase, candidates.size, FAR};
        if (phase.get(HELD)) {
            Phase next = phase;
            release(next);
            add_anywhere(draft, intern(next), 1);
        } else {
            for (int object : objects) add_taking(draft, object);
        }
        for (int active = clauses.active(done); active; active &= active - 1) add_clause(draft, lowest_bit(active));
        for (int needed = keys_needed(phase); needed; needed &= needed - 1) add_unlocking(draft, needed & -needed);
        for (int cell : other_goals) add_standing(draft, cell, NONE, 0);
        if (entrances) add_entering(draft);
        return finish(draft);
    }

    void add_entering(Draft& draft) {
        for (int object : objects) {
            int room = draft.phase.get(CELLS + object);
            if (!is_room(room)) continue;
            Phase next = draft.phase;
            next.set(CELLS + object, NOWHERE);
            next.add(LOOSE, uses[object]);
            int after = intern(next);
            for (auto entrance : *entrances)
                if (entrance.room == room) add_pose(draft, entrance.pose, after, 0);
        }
    }

    void add_taking(Draft& draft, int object) {
        int cell = draft.phase.get(CELLS + object);
        if (!is_on_grid(cell) || is_room(cell)) return;
        Phase next = draft.phase;
        int cost = next.boxed() & object_bit(object) ? 2 : 1;
        next.boxed() &= ~object_bit(object);
        next.set(CELLS + object, task.objects[object].roles & clauses.with(GO_TO) ? cell | STALE : NOWHERE);
        hold(next, object);
        complete(next, task.objects[object].roles & clauses.with(PICK_UP));
        add_facing(draft, cell, intern(next), cost);
    }

    // All doors of the colour open at once, which keeps the phases few. The toggle is left to DoorBound, or to the
    // clause that asks for it.
    void add_unlocking(Draft& draft, int key) {
        Phase next = draft.phase;
        int cost = retake(next, lowest_bit(key));
        if (!(next.get(HELD) & key)) return;
        Barriers unlocked = 0;
        for_locks(draft.phase, [&](int door) { unlocked |= key_use(task.doors[door].colour) == key ? bit(door) : 0; });
        next.barred() &= ~unlocked;
        int after = intern(next);
        for (; unlocked; unlocked &= unlocked - 1)
            add_facing(draft, task.doors[lowest_bit(unlocked)].cell, after, cost);
    }

    // The uses of the keys that fit a locked door.
    int keys_needed(const Phase& phase) const {
        int needed = 0;
        for_locks(phase, [&](int door) { needed |= key_use(task.doors[door].colour); });
        return needed;
    }

    template <class Visit>
    void for_locks(const Phase& phase, Visit visit) const {
        for (Barriers rest = phase.barred(); rest && lowest_bit(rest) < task.door_count(); rest &= rest - 1)
            visit(lowest_bit(rest));
    }

    void add_clause(Draft& draft, int index) {
        const Clause& clause = task.clauses[index];
        Phase next = draft.phase;
        if (clause.verb == ENTER || clause.verb == DECLARE) {
            for (int cell : clause.cells) add_standing(draft, cell, NONE, clause.verb == DECLARE);
            if (draft.phase.get(LOOSE) >> index & 1) draft.anywhere = std::min(draft.anywhere, 1);
            for_cells(draft.phase, 1 << index, [&](int cell) {
                for (int heading = 0; heading < 4; heading++) add_standing(draft, task.ahead(cell, heading), NONE, 1);
            });
        } else if (clause.verb == GO_TO) {
            complete(next, 1 << index);
            int after = intern(next);
            for (int cell : clause.cells) add_facing(draft, cell, after, 0);
            for_cells(draft.phase, 1 << index, [&](int cell) { add_facing(draft, cell & ~STALE, after, 0); });
        } else if (clause.verb == OPEN_DOOR) {
            for (int door = 0; door < task.door_count(); door++) {
                if (!(task.doors[door].roles >> index & 1) || draft.phase.barred() & barrier_bit(door)) continue;
                next = draft.phase;
                complete(next, task.doors[door].roles);
                add_facing(draft, task.doors[door].cell, intern(next), 1);
            }
        } else if (clause.verb == PUT) {
            add_putting(draft, index);
        } else if (retake(next, index)) {
            complete(next, next.get(HELD) & clauses.with(PICK_UP));
            add_anywhere(draft, intern(next), 1);
        }
    }

    // Pick up a loose object with the use of that number, if there is one and the hand is empty.
    bool retake(Phase& phase, int index) const {
        if (phase.get(HELD) || !(phase.get(LOOSE) >> index & 1)) return false;
        phase.set(HELD, FULL | (phase.get(LOOSE) & shared_uses[index]));
        return true;
    }

    void add_putting(Draft& draft, int index) {
        Phase holding = draft.phase;
        int cost = 1 + retake(holding, index);
        if (!(holding.get(HELD) >> index & 1)) return;
        if (holding.get(LOOSE) & anchor_role(index)) return add_anywhere(draft, after_putting(holding, NONE), cost);
        bool depends_on_cell = count_bits(holding.get(HELD) & ~FULL) > 1;
        int after = depends_on_cell ? NONE : after_putting(holding, NONE);
        for_places(holding, index, [&](int cell) {
            add_facing(draft, cell, depends_on_cell ? after_putting(holding, cell) : after, cost);
        });
    }

    // A drop that completes a clause has a known cell, or else NONE, so the object need not become loose.
    int after_putting(Phase phase, int cell) {
        int met = phase.get(HELD) & clauses.with(PUT) & clauses.active(phase.get(DONE_CLAUSES));
        for (int index = 0; index < task.clause_count() && cell != NONE; index++) {
            if (!(met >> index & 1) || phase.get(LOOSE) & anchor_role(index)) continue;
            bool is_place = false;
            for_places(phase, index, [&](int place) { is_place |= place == cell; });
            if (!is_place) met &= ~(1 << index);
        }
        phase.add(DONE_CLAUSES, met);
        int object = phase.get(HELD_OBJECT) - 1;
        if (cell != NONE && object != NONE) {
            phase.set(CELLS + object, cell);
            empty_hand(phase);
        } else release(phase);
        return intern(phase);
    }

    // The cells on which a clause's target can be put.
    template <class Visit>
    void for_places(const Phase& phase, int index, Visit visit) const {
        for (int cell : task.clauses[index].cells) visit(cell);
        for_cells(phase, anchor_role(index), [&](int cell) {
            for (int heading = 0; heading < 4 && is_on_grid(cell); heading++)
                if (task.terrain[task.ahead(cell, heading)] == EMPTY) visit(task.ahead(cell, heading));
        });
    }

    template <class Visit>
    void for_cells(const Phase& phase, int role, Visit visit) const {
        for (int object : objects)
            if (int cell = phase.get(CELLS + object); task.objects[object].roles & role && cell && !is_room(cell))
                visit(cell);
    }

    void add_facing(Draft& draft, int cell, int after, int cost) {
        for (int heading = 0; heading < 4; heading++)
            add_pose(draft, pose_of(task.ahead(cell, heading ^ 2), heading), after, cost);
    }
    void add_standing(Draft& draft, int cell, int after, int cost) {
        for (int heading = 0; heading < 4; heading++) add_pose(draft, pose_of(cell, heading), after, cost);
    }
    // `after` is the phase that follows, or NONE if the episode is won there.
    void add_pose(Draft& draft, int pose, int after, int cost) {
        if (!distances.can_stand_on(pose >> 2, draft.phase.barred())) return;
        int rest = cost + (after == NONE ? 0 : estimate(after, pose));
        if (rest < FAR) candidates.push({NONE, pose, rest});
    }
    // An event that needs no particular pose leaves the barriers alone, so the next phase's waypoints serve as they
    // are.
    void add_anywhere(Draft& draft, int after, int cost) {
        const Value& value = values[after];
        draft.anywhere = std::min(draft.anywhere, value.anywhere + cost);
        for (int64_t index = value.begin; index < value.end; index++)
            candidates.push({waypoints[index].table, waypoints[index].pose, waypoints[index].rest + cost});
    }

    // Keep only the waypoints that no other dominates.
    Value finish(const Draft& draft) {
        std::sort(candidates.begin() + draft.begin, candidates.end(), [](const Waypoint& a, const Waypoint& b) {
            return std::tie(a.rest, a.pose) < std::tie(b.rest, b.pose);
        });
        Value value{waypoints.size, waypoints.size, draft.anywhere};
        for (int64_t index = draft.begin; index < candidates.size; index++) {
            Waypoint next = candidates[index];
            if (next.rest >= value.anywhere) break;
            auto is_as_good = [&](Waypoint kept) {
                return kept.rest + distances.from(next.pose, kept.table) <= next.rest;
            };
            if (std::any_of(waypoints.begin() + value.begin, waypoints.end(), is_as_good)) continue;
            if (next.table == NONE) next.table = distances.table_to(next.pose, draft.phase.barred());
            waypoints.push(next);
            value.end++;
        }
        meter.spend(4 + candidates.size - draft.begin);
        candidates.size = draft.begin;
        return value;
    }
};

}  // namespace keyturn::minigrid
