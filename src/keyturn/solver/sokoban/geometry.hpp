// Walks, pushes and deadlocks on bitboards, all cells at once.
#pragma once

#include <string>

#include "sokoban/bitboard.hpp"
#include "sokoban/board.hpp"

namespace keyturn::sokoban {

template <int WORDS>
class Geometry {
  public:
    using Cells = Bitboard<WORDS>;
    Cells floor, targets, start_blocks;

    explicit Geometry(const Board& board) : board(board), width(board.width) {
        for (int cell = 0; cell < board.size(); cell++) {
            if (board.codes[cell] & TARGET) targets = targets.toggled(cell);
            if (board.codes[cell] & BLOCK) start_blocks = start_blocks.toggled(cell);
            if (board.codes[cell] & FLOOR) floor = floor.toggled(cell);
            for (int direction = 0; direction < 4 && board.codes[cell]; direction++)
                if (board.beside(cell, direction) != NONE) can_go[direction] = can_go[direction].toggled(cell);
        }
    }

    // The floor cells that are one step on from these.
    Cells moved(const Cells& cells, int direction) const {
        int places = direction < 2 ? width : 1;
        return direction & 1 ? (cells & can_go[direction]) << places : (cells & can_go[direction]) >> places;
    }
    Cells around(const Cells& cells) const {
        return moved(cells, 0) | moved(cells, 1) | moved(cells, 2) | moved(cells, 3);
    }

    // Breadth-first, a layer at a time. Calls `arrive(cell, steps)` for each wanted cell that the walker can reach.
    template <class Arrive>
    void walk(int walker, const Cells& blocks, Cells wanted, Arrive arrive) const {
        Cells layer = Cells::of(walker), unseen = floor - blocks - layer;
        for (int steps = 0; layer && wanted; steps++) {
            (layer & wanted).each([&](int cell) { arrive(cell, steps); });
            wanted = wanted - layer;
            layer = around(layer) & unseen;
            unseen = unseen - layer;
        }
    }

    // Whether some block that is not on a target can never move again. `live` holds the cells that a block may enter.
    // Start from all blocks as frozen, and release each that the others leave room to push, until none is released.
    bool has_frozen_block(const Cells& blocks, const Cells& live) const {
        for (Cells frozen = blocks; frozen - targets;) {
            Cells free = floor - frozen, room = live - frozen, movable;
            for (int direction = 0; direction < 4; direction++)
                movable = movable | (moved(free, direction) & moved(room, direction ^ 1));
            if (!(movable & frozen)) return true;
            frozen = frozen - movable;
        }
        return false;
    }

    // The moves that make these pushes from the start, with a shortest walk before each.
    std::string route_of(const std::vector<Push>& pushes, bool stops_at_a_win) const {
        std::string route;
        Cells blocks = start_blocks;
        int walker = board.start, steps[MOST_CELLS];
        for (auto [from, to] : pushes) {
            if (stops_at_a_win && blocks == targets) break;
            int behind = 2 * from - to, direction = 0;
            if (walker != behind) {
                std::fill_n(steps, board.size(), MOST_CELLS);
                walk(behind, blocks, floor, [&](int cell, int count) { steps[cell] = count; });
            }
            for (; walker != behind; direction = (direction + 1) % 4)
                if (int next = board.beside(walker, direction); next != NONE && steps[next] < steps[walker]) {
                    walker = next;
                    route += "UDLR"[direction];
                }
            while (board.beside(from, direction) != to) direction = (direction + 1) % 4;
            route += "UDLR"[direction];
            blocks = blocks.toggled(walker = from).toggled(to);
        }
        return route;
    }

  private:
    const Board& board;
    int width;
    Cells can_go[4];  // the cells that have floor beside them, for each direction
};

}  // namespace keyturn::sokoban
