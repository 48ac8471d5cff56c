// Macro moves: every place to which one block can be pushed, or pulled, while the others stay.
//
// Whether the walker can get round the block needs no flood. In the plane, two sides of a block are cut off from each
// other exactly if the block closes a ring of obstacles between them. So it is enough to know which obstacles touch.
#pragma once

#include <array>
#include <numeric>
#include <utility>

#include "sokoban/position.hpp"

namespace keyturn::sokoban {

class MacroMoves {
  public:
    struct Move {
        int cell, walker;  // of the block, and beside it
        int sides;         // of the block, that the walker can then reach
        int previous;      // the move that is one push shorter
        int regions;       // into which the block divides the floor beside it
        int contacts;      // separate stretches of obstacles round the block
    };

    MacroMoves(Meter& meter, Position& position)
        : meter(meter), position(position), grid(position.grid), seen(grid.size) {
        for (int rings = 0; rings < 64; rings++) {  // a bit for each two corners whose obstacles are connected
            int crossed[4] = {}, pair = 0;
            for (int first = 0; first < 4; first++)
                for (int second = first + 1; second < 4; second++, pair++)
                    for (int side = first + 1; side <= second; side++) crossed[side] |= rings & 1 << pair;
            for (int side = 0; side < 4; side++)
                for (int other = 0; other < 4; other++)
                    joined[rings][side] |= (crossed[side] == crossed[other]) << other;
        }
    }

    // Call this whenever the blocks have changed.
    void find_contacts() {
        contacts.clear();
        for (int cell : position.blocks) {
            int own = position.obstacles[cell], last = 0;
            for (int side = 0; side < 4; side++)
                for (int next : {cell + grid.steps[side], cell + grid.corner(side)})
                    if (int other = position.obstacles[next]; other && other < own && other != last)
                        contacts.push_back({own, last = other});
        }
    }

    // The moves that keep a block to the `live` cells, shortest first. If there are any, the first leaves it in place.
    const std::vector<Move>& find(Way way, int block, const std::vector<char>& live) {
        moves.clear();
        int sides = sides_of(block);
        bool can_move = false;
        for (int side = 0; side < 4; side++) can_move |= sides >> side & 1 && destination(way, block, side, live);
        if (!can_move) return moves;
        int16_t own = std::exchange(position.obstacles[block], int16_t(0));
        group_without(own);
        arrive(block, lowest_bit(sides), NONE);
        seen[block] = char(moves[0].sides = sides);
        for (size_t index = 0; index < moves.size(); index++)
            for (int rest = moves[index].sides; rest; rest &= rest - 1) {
                int side = lowest_bit(rest), next = destination(way, moves[index].cell, side, live);
                if (next && !(seen[next] >> side & 1)) arrive(next, side, int(index));
            }
        for (const Move& move : moves) seen[move.cell] = 0;
        position.obstacles[block] = own;
        meter.spend(moves.size() + groups.size() / 4);
        return moves;
    }

    // The sides of a block that are in the walker's region, a bit for each.
    int sides_of(int block) const {
        int sides = 0;
        for (int side = 0; side < 4; side++) sides |= (position.regions[block + grid.steps[side]] == 1) << side;
        return sides;
    }

  private:
    Meter& meter;
    Position& position;
    const Grid& grid;
    std::vector<Move> moves;
    std::vector<std::array<int, 2>> contacts;  // obstacles that touch, if only at a corner
    std::vector<int> groups;                   // of each obstacle
    std::vector<char> seen;                    // for each cell of the block, the walker's sides
    int joined[64][4] = {};                    // for a set of rings and a side, the sides that none divides from it

    // Where the walker moves the block from one side; or 0.
    int destination(Way way, int block, int side, const std::vector<char>& live) const {
        int step = way == FORWARD ? -grid.steps[side] : grid.steps[side], next = block + step;
        return live[next] && !position.obstacles[way == FORWARD ? next : next + step] ? next : 0;
    }

    // Union-find, in which a parent has the lower number.
    void group_without(int block) {
        groups.resize(grid.wall_count + position.blocks.size() + 1);
        std::iota(groups.begin(), groups.end(), 0);
        for (auto [first, second] : contacts) {
            if (first == block || second == block) continue;
            while (groups[first] != first) first = groups[first];
            while (groups[second] != second) second = groups[second];
            groups[std::max(first, second)] = std::min(first, second);
        }
        for (int& group : groups) group = groups[group];
    }

    void arrive(int cell, int side, int previous) {
        const int16_t* at = &position.obstacles[cell];
        int between[4], free = 0, rings = 0, pair = 0, regions = 0,
                        touches = 0;  // the group between each side and the next
        for (int each = 0; each < 4; each++) {
            between[each] =
                groups[std::max({at[grid.steps[each]], at[grid.corner(each)], at[grid.steps[(each + 1) % 4]]})];
            free |= !at[grid.steps[each]] << each;
            touches += (free >> each & 1) & (between[each] != 0);
        }
        for (int first = 0; first < 4; first++)
            for (int second = first + 1; second < 4; second++)
                rings |= ((between[first] != 0) & (between[first] == between[second])) << pair++;
        for (int rest = free; rest; rest &= ~joined[rings][lowest_bit(rest)]) regions++;
        int sides = joined[rings][side] & free;
        seen[cell] |= char(sides);
        moves.push_back({cell, cell + grid.steps[side], sides, previous, regions, touches});
    }
};

}  // namespace keyturn::sokoban
