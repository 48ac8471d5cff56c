// The fewest moves in Sokoban: bidirectional heuristic search from push to push.
//
// A node is the blocks and the walker's cell just after a push; an edge is a shortest walk and the next push. One
// search pushes from the start, and the other pulls from the goal, over the same nodes. Most dead ends of either are
// never met by the other, so the two together are far smaller than one. That is why this is not a BestFirst. It also
// stores a layout of blocks, and its heuristics, only once for all the walker's cells.
//
// They are ordered as in BAE* (also known as DIBBS): by twice the cost, plus the heuristic, minus the opposite
// direction's heuristic. With consistent heuristics, no route is shorter than the mean of the two least priorities.
#pragma once

#include <string>
#include <utility>

#include "search/queues.hpp"
#include "search/state_table.hpp"
#include "sokoban/geometry.hpp"
#include "sokoban/matching.hpp"

namespace keyturn::sokoban {

template <int WORDS>
class PushSearch {
  public:
    // With an `end`, the last push must leave the walker on that cell.
    PushSearch(Meter& meter, const Board& board, Bounds& bounds, int end = NONE)
        : meter(meter), board(board), geometry(board), bounds(bounds), end(end),
          matchings{{board, board.targets, true}, {board, board.blocks, false}}, table(meter, WORDS), layouts(meter),
          nodes(meter), open{OpenList(meter), OpenList(meter)} {
        geometry.floor.each([&](int cell) {
            for (int side : {FORWARD, BACKWARD})
                if (!matchings[side].is_dead_cell(cell)) live[side] = live[side].toggled(cell);
        });
        reach(FORWARD, layout_of(geometry.start_blocks), board.start, 0, NONE);
        int goal = layout_of(geometry.targets);
        (end == NONE ? ends_of_pushes(geometry.targets) : Cells::of(end)).each([&](int cell) {
            reach(BACKWARD, goal, cell, 0, NONE);
        });
    }

    // Do about this much more work, and return whether the search has ended.
    bool advance(int64_t work) {
        for (work_left = work; work_left > 0;) {
            if (!open[FORWARD].size || !open[BACKWARD].size) return true;
            int side = open[FORWARD].size <= open[BACKWARD].size ? FORWARD : BACKWARD, index = open[side].pop();
            int64_t bound = (open[FORWARD].buckets.priority + open[BACKWARD].buckets.priority + 1) / 2;
            if (!bounds.would_improve(bound)) return true;
            bounds.raise_lower(bound);
            Node node = nodes[index];
            if (std::exchange(nodes[index].is_closed[side], true) ||
                !bounds.would_improve(node.cost[side] + layouts[node.layout].pushes[side]))
                continue;
            side == FORWARD ? push_from(index, node) : pull_from(index, node);
            meter.expansions++;
            spend(2 * WORDS);
            if (meeting != NONE) offer(std::exchange(meeting, NONE));
        }
        return false;
    }

  private:
    using Cells = Bitboard<WORDS>;
    static constexpr int FAR = 1 << 29;

    struct Layout {     // of the blocks, whatever the walker's cell
        int pushes[2];  // each side's heuristic; the first is NO_WAY at a dead end
        int first_node;
    };
    struct Node {
        int layout, next;  // of the same layout
        int cost[2], parent[2];
        int16_t walker;
        bool is_closed[2];
    };
    struct OpenList {
        Scoped<Buckets> buckets;
        int64_t size = 0;

        explicit OpenList(Meter& meter) : buckets(meter) {}
        int pop() {
            size--;
            return buckets.pop();
        }
    };

    Meter& meter;
    const Board& board;
    const Geometry<WORDS> geometry;
    Bounds& bounds;
    const int end;
    int64_t work_left = 0;
    Matching matchings[2];
    Cells live[2];  // the cells from which a block can reach a target; those that a block can reach
    ScopedTable table;
    Vector<Layout> layouts;
    Vector<Node> nodes;
    OpenList open[2];
    int meeting = NONE;  // a node on a better route, found in this expansion
    int cells[MOST_CELLS];

    void spend(int work) {
        work_left -= work;
        meter.spend(work);
    }

    Cells blocks_of(int layout) {
        Cells blocks;
        std::copy_n(table.at(layout), WORDS, blocks.words);
        return blocks;
    }

    // NONE at a dead end. The tests for one are made once for each layout.
    int layout_of(const Cells& blocks) {
        int index = table.add(blocks.words);
        if (table.fresh) {
            Layout layout{{Matching::NO_WAY, Matching::NO_WAY}, NONE};
            if (!geometry.has_frozen_block(blocks, live[FORWARD])) {
                int count = 0;
                blocks.each([&](int cell) { cells[count++] = cell; });
                for (int side : {FORWARD, BACKWARD}) layout.pushes[side] = matchings[side].estimate(cells);
                spend(count * count / 8);
            }
            layouts.push(layout);
        }
        return std::max(layouts[index].pushes[FORWARD], layouts[index].pushes[BACKWARD]) < Matching::NO_WAY ? index
                                                                                                            : NONE;
    }

    void reach(int side, int layout, int walker, int cost, int parent) {
        if (layout == NONE) return;
        const int* pushes = layouts[layout].pushes;
        if (!bounds.would_improve(cost + pushes[side])) return;
        int index = layouts[layout].first_node;
        while (index != NONE && nodes[index].walker != walker) index = nodes[index].next;
        if (index == NONE) {
            nodes.push({layout, layouts[layout].first_node, {FAR, FAR}, {NONE, NONE}, int16_t(walker), {}});
            index = layouts[layout].first_node = int(nodes.size - 1);
        }
        Node& node = nodes[index];
        if (cost >= node.cost[side] || node.is_closed[side]) return;
        node.cost[side] = cost;
        node.parent[side] = parent;
        open[side].size++;
        open[side].buckets.push(2 * cost + pushes[side] - pushes[!side], index);
        auto length = [&](int at) { return nodes[at].cost[FORWARD] + nodes[at].cost[BACKWARD]; };
        if (node.cost[!side] < FAR && bounds.would_improve(length(index)) &&
            (meeting == NONE || length(index) < length(meeting)))
            meeting = index;
    }

    void push_from(int index, const Node& node) {
        Cells blocks = blocks_of(node.layout), room = live[FORWARD] - blocks, origins[4], any;
        for (int direction = 0; direction < 4; direction++) {
            origins[direction] = geometry.moved(geometry.moved(room, direction ^ 1) & blocks, direction ^ 1) - blocks;
            any = any | origins[direction];
        }
        geometry.walk(node.walker, blocks, any, [&](int cell, int steps) {
            for (int direction = 0; direction < 4; direction++) {
                if (!origins[direction].has(cell)) continue;
                int block = cell + board.step(direction), beyond = block + board.step(direction);
                reach(FORWARD, layout_of(blocks.toggled(block).toggled(beyond)), block, node.cost[FORWARD] + steps + 1,
                      index);
            }
        });
    }

    // Undo each push that may have led here, and then the walk before it, back to the start or to the end of a push.
    void pull_from(int index, const Node& node) {
        Cells blocks = blocks_of(node.layout), walker = Cells::of(node.walker) & live[BACKWARD];
        for (int direction = 0; direction < 4; direction++) {
            if (!(geometry.moved(walker, direction) & blocks) || !(geometry.moved(walker, direction ^ 1) - blocks))
                continue;
            Cells before = blocks.toggled(node.walker + board.step(direction)).toggled(node.walker);
            int layout = layout_of(before);
            if (layout == NONE) continue;
            Cells stops = ends_of_pushes(before) | (before == geometry.start_blocks ? Cells::of(board.start) : Cells());
            geometry.walk(node.walker - board.step(direction), before, stops, [&](int cell, int steps) {
                reach(BACKWARD, layout, cell, node.cost[BACKWARD] + 1 + steps, index);
            });
        }
    }

    // Where the walker may stand just after a push: on a live cell, with a block on one side and floor on the other.
    Cells ends_of_pushes(const Cells& blocks) const {
        Cells free = geometry.floor - blocks, ends;
        for (int direction = 0; direction < 4; direction++)
            ends = ends | (geometry.moved(blocks, direction ^ 1) & geometry.moved(free, direction));
        return ends & free & live[FORWARD] & live[BACKWARD];
    }

    void offer(int middle) {
        std::vector<int> path;
        for (int index = middle; index != NONE; index = nodes[index].parent[FORWARD]) path.push_back(index);
        std::reverse(path.begin(), path.end());
        for (int index = nodes[middle].parent[BACKWARD]; index != NONE; index = nodes[index].parent[BACKWARD])
            path.push_back(index);
        std::vector<Push> pushes;
        for (size_t at = 1; at < path.size(); at++) {
            const Node &from = nodes[path[at - 1]], &to = nodes[path[at]];
            (blocks_of(to.layout) - blocks_of(from.layout)).each([&](int cell) {
                pushes.push_back({to.walker, cell});
            });
        }
        std::string route = geometry.route_of(pushes, end == NONE);
        bounds.offer(route, int64_t(route.size()));
    }
};

}  // namespace keyturn::sokoban
