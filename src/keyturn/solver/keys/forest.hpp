// The cul-de-sacs of a contracted maze: trees that hang from its core, which is the cycles and what joins them.
#pragma once

#include "contraction.hpp"

namespace keyturn::keys {

// Of one shortest path. Adding two joins them end to end.
struct PathInfo {
    int cost;
    int bridged;      // the part of the cost that is spent in cul-de-sacs
    uint64_t needs;   // names that are enough to walk it
    uint64_t passes;  // names of keys that it is known to cross before its end
    uint64_t skirts;  // the points in cul-de-sacs that hang from the core where it only passes through

    PathInfo operator+(const PathInfo& rest) const {
        return {cost + rest.cost, bridged + rest.bridged, needs | rest.needs, passes | rest.passes,
                skirts | rest.skirts};
    }
};

// A junction of a tree. Sets of points hold only the first 64, and all exits are the point after the last.
struct TreeNode {
    PathInfo from_parent, from_root;
    uint64_t own, below;  // the points that it is, and those in its cul-de-sacs
    uint64_t needs;       // the names of the doors from it on, except those that lie behind a key of theirs
    int junction, tree;
    int parent, entrance;  // a node, and the edge from it; NONE for a root
    int first_child;       // the others follow it
};

// Every point and exit is in a tree, if only as its root. A tree's nodes are together, with parents before children.
class Forest {
  public:
    Array<TreeNode> nodes;
    Array<int> roots;    // the first node of each tree, and then the number of nodes
    Array<int> node_of;  // each junction, or NONE

    int trees() const { return int(roots.size - 1); }
    bool is_in_core(int junction) const { return roles[junction] != CUT; }

    void build(Meter& meter, ContractedMaze& maze) {
        roles.open(&meter.arena, maze.count);
        for (int junction : maze.junction_of_point) roles[junction] = ROOT;
        for (int junction : maze.exits) roles[junction] = ROOT;
        cut_leaves(meter, maze);
        node_of.open(&meter.arena, maze.count);
        node_of.fill(NONE);
        nodes.open(&meter.arena, maze.count - std::count(roles.begin(), roles.end(), PLAIN));
        nodes.clear();
        roots.open(&meter.arena);
        for (int junction = 0; junction < maze.count; junction++)
            if (roles[junction] == ROOT) add_tree(meter, maze, junction);
        roots.push(int(nodes.size));
        mark_points(maze);
    }

  private:
    enum Role : uint8_t { PLAIN, ROOT, CUT };
    Array<Role> roles;

    // Until only the core is left, and the degrees are those within it. Of a maze without cycles, one junction is left.
    void cut_leaves(Meter& meter, ContractedMaze& maze) {
        for (int first = 0; first < maze.count; first++) {
            for (int leaf = first; maze.degrees[leaf] == 1;) {
                maze.degrees[leaf] = 0, roles[leaf] = CUT;
                const Edge* edges = &maze.edges[4 * leaf];
                leaf = 0;
                for (int side = 0; side < 4; side++) leaf |= edges[side].target & -int(is_in_core(edges[side].target));
                maze.degrees[leaf]--, roles[leaf] = ROOT;
                meter.spend(1);
            }
        }
        meter.spend(maze.count / 8);
    }

    void add_tree(Meter& meter, const ContractedMaze& maze, int root) {
        int tree = int(roots.size);
        roots.push(node_of[root] = int(nodes.size));
        nodes.push({{}, {}, 0, 0, 0, root, tree, NONE, NONE, NONE});
        for (int node = roots[tree]; node < nodes.size; node++) {
            int junction = nodes[node].junction, children = 0;
            nodes[node].first_child = int(nodes.size);
            for (int side = 0; side < 4; side++) {
                int target = maze.edges[4 * junction + side].target;
                children |= (!is_in_core(target) && node_of[target] == NONE) << side;
            }
            for (; children; children &= children - 1) {
                int entrance = 4 * junction + lowest_bit(children);
                Edge edge = maze.edges[entrance];
                PathInfo step = {edge.cost(), edge.cost(), lock_on(maze.codes[edge.target]),
                                 key_in(maze.codes[junction]), 0};
                node_of[edge.target] = int(nodes.size);
                nodes.push(
                    {step, nodes[node].from_root + step, 0, 0, step.needs, edge.target, tree, node, entrance, NONE});
            }
            meter.spend(1);
        }
    }

    void mark_points(const ContractedMaze& maze) {
        int exit = int(maze.junction_of_point.size);
        for (int point = 0; point < std::min(exit, 64); point++)
            nodes[node_of[maze.junction_of_point[point]]].own |= bit(point);
        for (int junction : maze.exits) nodes[node_of[junction]].own |= exit < 64 ? bit(exit) : 0;
        for (int64_t index = nodes.size - 1; index >= 0; index--) {
            const TreeNode& node = nodes[index];
            if (node.parent == NONE) continue;
            nodes[node.parent].below |= node.below | node.own;
            nodes[node.parent].needs |= node.needs & ~node.from_parent.passes;
        }
    }
};

}  // namespace keyturn::keys
