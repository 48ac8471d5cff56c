// Splits a task into cases, by which one object plays each part: a clause's target or anchor, or a door's key.
//
// Every plan wins in the case that names the objects that it used, and a case's plan wins the task no later. In a case
// the other objects are only obstacles, so no search tries carrying them about, and its heuristics have few phases.
#pragma once

#include "minigrid/rules.hpp"
#include "search/meter.hpp"

namespace keyturn::minigrid {

// The cases form a tree, in which each level fills one more part.
class Cases {
  public:
    static constexpr int ROOT = 0;

    Cases(Meter& meter, const Task& task, const State& start) : task(task), nodes(meter) {
        nodes.push({NONE, NONE, 0});
        for (int index = 0; index < task.clause_count(); index++)
            for (int role : {1 << index, anchor_role(index)})
                if (!(start.done() >> index & 1)) add_part(role, [&](const Object& it) { return it.roles & role; });
        for (int door = 0; door < task.door_count(); door++) {
            int colour = task.doors[door].colour, locks = 0;
            for (int other = 0; other < task.door_count(); other++)
                locks += task.doors[other].colour == colour && start.door(other) == LOCKED;
            // Several locks of one colour may each be opened by another key.
            if (start.door(door) == LOCKED && locks == 1)
                add_part(0, [&](const Object& it) { return it.shape == KEY && it.colour == colour; });
        }
    }

    bool is_leaf(int node) const { return nodes[node].depth == int(parts.size()); }

    template <class Visit>
    void split(int node, Visit visit) {
        int depth = nodes[node].depth;
        for (int object : parts[depth].objects) {
            nodes.push({node, object, depth + 1});
            visit(int(nodes.size - 1));
        }
    }

    Task task_of(int node) const {
        Task narrowed = task;
        for (; node != ROOT; node = nodes[node].parent) {
            const Part& part = parts[nodes[node].depth - 1];
            for (int object : part.objects) {
                if (object == nodes[node].object) continue;
                narrowed.objects[object].roles &= ~part.role;
                if (!part.role) narrowed.objects[object].shape = BALL;
            }
        }
        return narrowed;
    }

    // The clauses with a part that is not yet filled.
    int open_clauses(int node) const {
        int roles = 0;
        for (size_t depth = nodes[node].depth; depth < parts.size(); depth++) roles |= parts[depth].role;
        return (roles | roles >> MOST_CLAUSES) & task.all_clauses();
    }

  private:
    struct Part {
        int role;  // 0 for a key
        std::vector<int> objects;
    };
    struct Node {
        int parent, object, depth;
    };
    const Task& task;
    std::vector<Part> parts;
    Vector<Node> nodes;

    template <class Test>
    void add_part(int role, Test can_play) {
        Part part{role, {}};
        for (int object = 0; object < task.object_count(); object++)
            if (can_play(task.objects[object])) part.objects.push_back(object);
        if (part.objects.size() > 1) parts.push_back(part);
    }
};

}  // namespace keyturn::minigrid
