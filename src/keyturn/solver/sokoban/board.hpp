// The part of a Sokoban level that the walker could reach if there were no blocks, cut to its bounding box.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace keyturn::sokoban {

constexpr int NONE = -1;
constexpr int MOST_CELLS = 1024, WIDEST = 63;  // of the box, so that it fits a bitboard
enum Code : uint8_t { FLOOR = 1, TARGET = 2, BLOCK = 4 };
enum Way { FORWARD, BACKWARD };  // a search pushes from the start, or pulls from the goal

struct Push {
    int from, to;  // the block's cells
};

struct Board {
    bool is_suitable = false;  // it fits, has a block for each target, and every target outside it is covered
    int width = 0, start = 0;
    std::vector<uint8_t> codes;
    std::vector<int> blocks, targets;
    int stranded_block = NONE;  // a cell of the whole level, whose block can reach no target

    void load(const uint8_t* level, int64_t cells, int level_width, int level_start) {
        std::vector<int> inside = flood(level, cells, level_width, level_start);
        int top = int(cells), bottom = 0, left = level_width, right = 0;
        for (int cell : inside) {
            top = std::min(top, cell / level_width);
            bottom = std::max(bottom, cell / level_width);
            left = std::min(left, cell % level_width);
            right = std::max(right, cell % level_width);
        }
        width = right - left + 1;
        if (width > WIDEST || int64_t(bottom - top + 1) * width > MOST_CELLS) return;
        auto boxed = [&](int cell) { return (cell / level_width - top) * width + cell % level_width - left; };
        codes.assign((bottom - top + 1) * width, 0);
        start = boxed(level_start);
        int64_t empty_targets = std::count(level, level + cells, FLOOR | TARGET);
        for (int cell : inside) {
            codes[boxed(cell)] = level[cell];
            empty_targets -= level[cell] == (FLOOR | TARGET);
            if (level[cell] & BLOCK) blocks.push_back(boxed(cell));
            if (level[cell] & TARGET) targets.push_back(boxed(cell));
        }
        is_suitable = !empty_targets && blocks.size() == targets.size();
        std::vector<int> pushes = push_distances(targets, true);
        for (int cell : inside)
            if (level[cell] & BLOCK && pushes[boxed(cell)] == NONE) stranded_block = cell;
    }

    int size() const { return int(codes.size()); }
    int step(int direction) const { return (direction & 1 ? 1 : -1) * (direction < 2 ? width : 1); }  // U, D, L, R

    // The next floor cell in a direction, or NONE.
    int beside(int cell, int direction) const {
        int next = cell + step(direction);
        bool is_inside = direction < 2 ? next >= 0 && next < size() : cell % width != (direction == 2 ? 0 : width - 1);
        return is_inside && codes[next] ? next : NONE;
    }

    // The fewest pushes of a lone block from some cells to each cell, or `backwards` from each to those; else NONE.
    std::vector<int> push_distances(std::vector<int> queue, bool backwards) const {
        std::vector<int> distances(size(), NONE);
        for (int cell : queue) distances[cell] = 0;
        for (size_t index = 0; index < queue.size(); index++) {
            for (int direction = 0, cell = queue[index]; direction < 4; direction++) {
                int next = beside(cell, direction);
                if (next == NONE || distances[next] != NONE) continue;
                int walker = backwards ? beside(next, direction) : beside(cell, direction ^ 1);
                if (walker != NONE) {
                    distances[next] = distances[cell] + 1;
                    queue.push_back(next);
                }
            }
        }
        return distances;
    }

  private:
    // It stops once there are too many cells to fit.
    static std::vector<int> flood(const uint8_t* level, int64_t cells, int width, int start) {
        std::vector<int> found{start};
        std::vector<bool> is_found(cells);
        is_found[start] = true;
        for (size_t index = 0; index < found.size() && found.size() <= MOST_CELLS; index++) {
            int cell = found[index];
            for (int next :
                 {cell - width, cell + width, cell % width ? cell - 1 : NONE, (cell + 1) % width ? cell + 1 : NONE})
                if (next >= 0 && next < cells && level[next] && !is_found[next]) {
                    is_found[next] = true;
                    found.push_back(next);
                }
        }
        return found;
    }
};

}  // namespace keyturn::sokoban
