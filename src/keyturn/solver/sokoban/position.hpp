// A position as the search for any route sees it: a list of blocks on a grid with a border of walls.
//
// It uses no bitboards, since that search's levels are large, and most of its questions are about single cells.
#pragma once

#include "search/machine.hpp"
#include "search/meter.hpp"
#include "sokoban/board.hpp"

namespace keyturn::sokoban {

// Sides of a cell are numbered clockwise from the top.
struct Grid {
    int width, size, start, steps[4];
    std::vector<int> floor, ends[2];  // where the blocks must end, in each direction of search
    std::vector<char> is_end[2];
    std::vector<int16_t> walls;  // 0 for floor; walls that touch, even at a corner, have the same number
    int wall_count = 0;

    explicit Grid(const Board& board)
        : width(board.width + 2), size(width * (board.size() / board.width + 2)), start(padded(board.start)),
          steps{-width, 1, width, -1}, walls(size, NONE) {
        for (int cell = 0; cell < board.size(); cell++)
            if (board.codes[cell]) floor.push_back(padded(cell)), walls[padded(cell)] = 0;
        for (int way : {FORWARD, BACKWARD}) {
            is_end[way].resize(size);
            for (int cell : way == FORWARD ? board.targets : board.blocks)
                ends[way].push_back(padded(cell)), is_end[way][padded(cell)] = true;
        }
        for (int cell = 0; cell < size; cell++)
            if (walls[cell] == NONE) number_wall(cell);
    }

    int padded(int cell) const { return (cell / (width - 2) + 1) * width + cell % (width - 2) + 1; }
    int unpadded(int cell) const { return (cell / width - 1) * (width - 2) + cell % width - 1; }
    std::vector<Push> unpadded(std::vector<Push> pushes) const {
        for (Push& push : pushes) push = {unpadded(push.from), unpadded(push.to)};
        return pushes;
    }
    int corner(int side) const { return steps[side] + steps[(side + 1) % 4]; }  // the one after that side

  private:
    // A step off the left or right edge wraps round, which only joins the border to itself.
    void number_wall(int first) {
        walls[first] = int16_t(++wall_count);
        for (std::vector<int> stack{first}; !stack.empty();) {
            int cell = stack.back();
            stack.pop_back();
            for (int side = 0; side < 4; side++)
                for (int next : {cell + steps[side], cell + corner(side)})
                    if (next >= 0 && next < size && walls[next] == NONE)
                        walls[next] = walls[first], stack.push_back(next);
        }
    }
};

// Pushes, or pulls, of one block in a row. `to` is negated if the block vanishes there, as in packing_order.hpp.
struct Leg {
    int16_t from, to, walker;  // the last is the walker's cell afterwards

    Leg(int from, int to, int walker) : from(int16_t(from)), to(int16_t(to)), walker(int16_t(walker)) {}
};

class Position {
  public:
    const Grid& grid;
    std::vector<int> blocks;
    std::vector<int16_t> obstacles;  // 0 for free floor; else a wall's number, or a later one for each block
    std::vector<int16_t> regions;    // 0 until a flood enters the cell, and NONE for an obstacle
    std::vector<int> flooded;        // region after region
    std::vector<int> region_ends;    // in `flooded`; the walker's region is number 1

    Position(Meter& meter, const Grid& grid)
        : grid(grid), obstacles(grid.walls), flooded(grid.size), meter(meter), unflooded(grid.size) {
        for (int cell = 0; cell < grid.size; cell++) unflooded[cell] = grid.walls[cell] ? NONE : 0;
    }

    bool has_block(int cell) const { return obstacles[cell] > grid.wall_count; }
    int region_count() const { return int(region_ends.size()) - 1; }

    void clear() {
        for (int cell : blocks) obstacles[cell] = 0;
        blocks.clear();
    }
    void add(int cell) {
        blocks.push_back(cell);
        obstacles[cell] = int16_t(grid.wall_count + blocks.size());
    }
    void place(const std::vector<int>& cells) {
        clear();
        for (int cell : cells) add(cell);
    }
    void move(int from, int to) {
        blocks[obstacles[from] - grid.wall_count - 1] = to;
        std::swap(obstacles[from], obstacles[to]);
    }
    void play(Leg leg) {
        if (leg.to > 0) return move(leg.from, leg.to);
        int last = blocks.back();
        std::swap(obstacles[last], obstacles[leg.from]);
        blocks[obstacles[last] - grid.wall_count - 1] = last;
        obstacles[leg.from] = 0;
        blocks.pop_back();
    }

    // Find the walker's region, and return its first cell, which stands for all of them.
    int flood_from(int walker) {
        regions = unflooded;
        for (int cell : blocks) regions[cell] = NONE;
        region_ends.assign(1, 0);
        flood(walker);
        meter.spend(region_ends[1] / 8 + blocks.size() / 4 + 6);
        return *std::min_element(flooded.begin(), flooded.begin() + region_ends[1]);
    }
    void flood_the_rest() {
        for (int block : blocks)
            for (int step : grid.steps)
                if (!regions[block + step]) flood(block + step);
    }

    // A state is a bit for each cell with a block. The walker's cell is in the last word.
    int state_words() const { return (grid.size + 63) / 64 + 1; }
    const uint64_t* state(int walker) {
        words.assign(state_words(), 0);
        for (int cell : blocks) words[cell / 64] |= bit(cell % 64);
        words.back() = walker;
        return words.data();
    }
    // Returns the walker's cell.
    int load(const uint64_t* state) {
        clear();
        int last = state_words() - 1;
        for (int word = 0; word < last; word++)
            for (uint64_t rest = state[word]; rest; rest &= rest - 1) add(64 * word + lowest_bit(rest));
        return int(state[last]);
    }

  private:
    Meter& meter;
    std::vector<int16_t> unflooded;
    std::vector<uint64_t> words;

    void flood(int first) {
        int16_t number = int16_t(region_ends.size()), *region = regions.data();
        int *queue = flooded.data(), end = region_ends.back(), width = grid.width;
        region[queue[end++] = first] = number;
        for (int index = end - 1; index < end; index++)
            for (int step : {-width, width, -1, 1}) {
                int next = queue[index] + step,
                    is_new = !region[next];  // without a branch, which would be mispredicted
                queue[end] = next;
                end += is_new;
                region[next] = int16_t(region[next] + is_new * number);
            }
        region_ends.push_back(end);
    }
};

}  // namespace keyturn::sokoban
