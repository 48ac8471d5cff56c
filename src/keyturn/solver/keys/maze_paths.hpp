// Shortest paths in a contracted maze. A path in a tree is the only one, so only the core needs a search.
#pragma once

#include <numeric>

#include "forest.hpp"

namespace keyturn::keys {

class MazePaths {
  public:
    ContractedMaze maze;
    Forest forest;

    void build(Meter& budget, Array<uint8_t>& cells, int stride, const Array<int>& points, int walkers) {
        meter = &budget;
        Contraction(budget, cells, stride, points, walkers).build(maze);
        forest.build(budget, maze);
        exit = int(points.size);
        point_nodes.open(&meter->arena, exit);
        for (int point = 0; point < exit; point++) point_nodes[point] = forest.node_of[maze.junction_of_point[point]];
        list_stops();
        in_tree.open(&meter->arena, forest.nodes.size);
        queue.open(&meter->arena);
        unreached.open(&meter->arena, maze.count);
        core_doors.open(&meter->arena);
        for (int junction = 0; junction < maze.count; junction++) {
            unreached[junction] = forest.is_in_core(junction) ? FAR : BARRED;
            if (maze.codes[junction] >= DOOR && forest.is_in_core(junction)) core_doors.push(junction);
        }
        for (int door : core_doors) core_locks |= lock_on(maze.codes[door]);
        // Many exits would make many trees, and so large searches.
        capacity = int(std::clamp<int64_t>((4096 + 4 * int64_t(maze.count)) / forest.trees(), 1, MAX_SEARCHES));
    }

    // From one point to each, and then to the nearest exit, through the doors that `held` opens.
    void find_paths(int source, uint64_t held, PathInfo* paths) {
        Origin origin = start_from(point_nodes[source], held);
        for (const Stop *stop = stops.begin(), *end = stops.end(); stop < end;) {
            const Stop* last = stop + stop->together;
            if (stop->tree == origin.tree)
                for (; stop < last; stop++) paths[stop->point] = if_open(in_tree[stop->node], held);
            else if (PathInfo lead = path_to_root(origin, stop->tree); lead.cost < FAR)
                for (; stop < last; stop++)
                    paths[stop->point] = if_open(lead + forest.nodes[stop->node].from_root, held);
            else
                for (; stop < last; stop++) paths[stop->point] = NO_PATH;
        }
        int nearest = nearest_exit(origin);
        if (nearest == NONE) paths[exit] = NO_PATH;
        else if (forest.nodes[nearest].tree == origin.tree) paths[exit] = in_tree[nearest];
        else paths[exit] = path_to_root(origin, forest.nodes[nearest].tree) + forest.nodes[nearest].from_root;
        meter->spend(1 + exit / 16);
    }

    // Append the steps of such a path.
    void trace(int source, int target, uint64_t held, Array<char>& route) {
        int from = point_nodes[source];
        int to = target < exit ? point_nodes[target] : forest.node_of[maze.exits[0]];
        if (target == exit && maze.exits.size > 1) to = nearest_exit(start_from(from, held));
        const CoreSearch* search = nullptr;
        if (forest.nodes[from].tree != forest.nodes[to].tree)
            search = &search_between(forest.nodes[from].tree, forest.nodes[to].tree, held);
        queue.clear();  // the edges that end the path, last first
        int first_root = forest.roots[forest.nodes[from].tree], last_root = forest.roots[forest.nodes[to].tree];
        while (from - first_root != to - last_root || (search && from != first_root)) {
            if (from - first_root > to - last_root) {
                maze.append_steps(maze.edges[forest.nodes[from].entrance].reverse(), route);
                from = forest.nodes[from].parent;
            } else {
                queue.push(forest.nodes[to].entrance);
                to = forest.nodes[to].parent;
            }
        }
        for (int junction = forest.nodes[to].junction; junction != forest.nodes[from].junction;) {
            Edge back = way_back(*search, junction);
            queue.push(back.reverse());
            junction = back.target;
        }
        meter->spend(1 + queue.size / 4);
        while (queue.size) maze.append_steps(queue.pop(), route);
    }

  private:
    static constexpr int BARRED = -1;                   // as a weight, no path improves on it
    static constexpr int MAX_SEARCHES = 32, GROUP = 8;  // memory is taken for a group of them at a time
    static constexpr int BUCKET = 4 * 48;               // the range of weights in a round of a search: a few corridors
    static constexpr PathInfo NO_PATH = {FAR, 0, 0, 0, 0};

    // Shortest paths through the core from one tree's root. The latest are kept: points share trees, and `trace` too
    // needs them.
    struct CoreSearch {
        int tree;
        uint64_t opened;
        int* weights;       // for each junction, as an edge's: 4 * the steps to it + the direction back
        PathInfo* to_root;  // of each tree; all zero until it is asked for
    };
    struct Stop {
        int point, node, tree;
        int together;  // how many stops, from this one on, are in that tree
    };
    struct Origin {
        int tree;
        uint64_t held;
        PathInfo to_root;
        CoreSearch* search;
    };

    Meter* meter = nullptr;
    int exit = 0;
    Array<int> point_nodes;
    Array<Stop> stops;        // the points, by tree
    Array<PathInfo> in_tree;  // for the nodes of the latest origin's tree, the paths from it
    Array<int> queue;
    Array<int> unreached;  // the weights before a search
    Array<int> core_doors;
    uint64_t core_locks = 0;
    CoreSearch searches[MAX_SEARCHES];
    Array<int> weight_groups[MAX_SEARCHES / GROUP];
    Array<PathInfo> path_groups[MAX_SEARCHES / GROUP];
    int capacity = 0, kept = 0;
    int64_t replaced = 0;

    // Label the source's tree, as if its doors were open: up to the root, and then down to all other nodes.
    Origin start_from(int source, uint64_t held) {
        const TreeNode* nodes = forest.nodes.data;
        PathInfo *labels = in_tree.data, climbed = {};
        int tree = nodes[source].tree, root = forest.roots[tree], end = forest.roots[tree + 1];
        queue.clear();
        queue.push(end);
        for (int node = source; labels[node] = climbed, node != root; node = nodes[node].parent) {
            queue.push(node);
            int cost = nodes[node].from_parent.cost;
            climbed = climbed + PathInfo{cost, cost, lock_on(maze.codes[nodes[nodes[node].parent].junction]),
                                         key_in(maze.codes[nodes[node].junction]), 0};
        }
        for (int node = root + 1; queue.size; node++)
            for (int labelled = queue.pop(); node < labelled; node++)
                labels[node] = labels[nodes[node].parent] + nodes[node].from_parent;
        meter->spend((end - root) / 32);
        return {tree, held, climbed, &search_from(tree, held & core_locks)};
    }

    static PathInfo if_open(const PathInfo& path, uint64_t held) { return path.needs & ~held ? NO_PATH : path; }
    PathInfo path_to_root(const Origin& origin, int tree) { return origin.to_root + core_path(*origin.search, tree); }

    void list_stops() {
        Vector<int> ends(*meter, forest.trees() + 1);  // a counting sort
        for (int node : point_nodes) ends[forest.nodes[node].tree + 1]++;
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        stops.open(&meter->arena, exit);
        for (int point = 0; point < exit; point++) {
            int tree = forest.nodes[point_nodes[point]].tree;
            stops[ends[tree]++] = {point, point_nodes[point], tree, 0};
        }
        for (int index = 0; index < exit; index++) stops[index].together = ends[stops[index].tree] - index;
    }

    // Its node, or NONE.
    int nearest_exit(const Origin& origin) const {
        int nearest = NONE, least = FAR;
        for (int junction : maze.exits) {
            const TreeNode& node = forest.nodes[forest.node_of[junction]];
            PathInfo path =
                node.tree == origin.tree ? in_tree[forest.node_of[junction]] : origin.to_root + node.from_root;
            path.cost += cost_to(*origin.search, node.tree);
            if (path.cost < least && !(path.needs & ~origin.held))
                least = path.cost, nearest = forest.node_of[junction];
        }
        meter->spend(maze.exits.size / 16);
        return nearest;
    }

    int root_of(int tree) const { return forest.nodes[forest.roots[tree]].junction; }
    Edge way_back(const CoreSearch& search, int junction) const {
        return maze.edges[4 * junction + (search.weights[junction] & 3)];
    }
    int cost_to(const CoreSearch& search, int tree) const {
        unsigned weight = search.weights[root_of(tree)];
        return weight < FAR ? int(weight >> 2) : FAR;
    }

    // To the root of another tree.
    const PathInfo& core_path(CoreSearch& search, int tree) {
        if (!search.to_root[tree].cost) search.to_root[tree] = walk_back(search, tree);
        return search.to_root[tree];
    }
    // As far as the search's own root, or one whose path is known.
    KEYTURN_NOINLINE PathInfo walk_back(const CoreSearch& search, int tree) const {
        PathInfo path = {cost_to(search, tree), 0, 0, 0, 0};
        if (path.cost == FAR) return path;
        for (int junction = root_of(tree);;) {
            path.needs |= lock_on(maze.codes[junction]);
            junction = way_back(search, junction).target;
            if (forest.node_of[junction] == NONE) continue;
            const TreeNode& root = forest.nodes[forest.node_of[junction]];
            path.passes |= key_in(maze.codes[junction]);
            if (root.tree == search.tree) return path;
            path.skirts |= root.below;
            if (const PathInfo& known = search.to_root[root.tree]; known.cost)
                return path + PathInfo{0, 0, known.needs, known.passes, known.skirts};
        }
    }

    // A path that was shortest with more doors open is still shortest, if it can be walked.
    const CoreSearch& search_between(int tree, int other, uint64_t held) {
        for (CoreSearch* search = searches; search < searches + kept; search++)
            if (search->tree == tree && !(held & core_locks & ~search->opened) &&
                !(core_path(*search, other).needs & ~held))
                return *search;
        return search_from(tree, held & core_locks);
    }

    CoreSearch& search_from(int tree, uint64_t opened) {
        for (CoreSearch* search = searches; search < searches + kept; search++)
            if (search->tree == tree && search->opened == opened) return *search;
        CoreSearch& search = unused_search();
        search.tree = tree, search.opened = opened;
        std::copy(unreached.begin(), unreached.end(), search.weights);
        for (int door : core_doors) search.weights[door] = lock_on(maze.codes[door]) & opened ? FAR : BARRED;
        meter->spend(1 + maze.count / 64);
        settle(root_of(tree), search.weights);
        return search;
    }

    CoreSearch& unused_search() {
        if (kept == capacity) {
            CoreSearch& search = searches[replaced++ % capacity];
            std::fill_n(search.to_root, forest.trees(), PathInfo{});
            return search;
        }
        int64_t group = kept / GROUP, member = kept % GROUP, members = std::min(GROUP, capacity - kept);
        if (!member) {
            open_in_pages(weight_groups[group], *meter, members * maze.count);
            path_groups[group].open(&meter->arena, members * forest.trees());
        }
        return searches[kept++] = {NONE, 0, &weight_groups[group][member * maze.count],
                                   &path_groups[group][member * forest.trees()]};
    }

    // Delta-stepping, until the weight of every root is final. Each round settles the weights below a limit, in any
    // order, so it needs no priority queue, and relaxes edges without a branch.
    void settle(int source, int* weights) {
        const Edge* edges = maze.edges.data;
        weights[source] = 0;
        queue.clear();
        queue.push(source);
        for (int limit = BUCKET, settled = 0; queue.size && settled < forest.trees(); limit += BUCKET) {
            int64_t size = queue.size, next = 0, waiting = 0;
            while (next < size) {
                queue.extend(4 * (size - next));  // so that the inner loop needs no checks
                int *entries = queue.data, *last = entries + size;
                for (; next < size; next++) {
                    int64_t junction = entries[next];
                    int base = weights[junction] & ~3;
                    if (base >= limit) {
                        entries[waiting++] = int(junction);
                        continue;
                    }
                    for (int side = 0; side < 4; side++) {
                        int64_t target = edges[4 * junction + side].target;
                        int known = weights[target], offered = base + edges[4 * junction + side].weight;
                        weights[target] = std::min(known, offered);
                        *last = int(target);
                        last += (offered | 3) < known;
                        prefetch(edges + 4 * target);
                    }
                }
                size = queue.size = last - entries;
            }
            meter->spend(1 + size / 8);
            queue.size = waiting;
            while (settled < forest.trees() && weights[root_of(settled)] < limit) settled++;
        }
    }
};

}  // namespace keyturn::keys
