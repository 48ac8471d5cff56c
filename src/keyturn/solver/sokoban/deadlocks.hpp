// Positions from which the blocks cannot reach their ends, and pushes that need not be tried. All of it is sound.
#pragma once

#include <utility>

#include "search/state_table.hpp"
#include "sokoban/position.hpp"

namespace keyturn::sokoban {

class Deadlocks {
  public:
    std::vector<char> ever_live;  // the cells from which a lone block can reach an end
    std::vector<char> live;       // after `is_stuck`, those from which it still can

    Deadlocks(Meter& meter, Position& position, Way way)
        : meter(meter), position(position), grid(position.grid), way(way), part(meter, grid),
          known(meter, part.state_words()), verdicts(meter), is_fixed(grid.size) {
        for (int cell = 0; cell < grid.size; cell++) is_fixed[cell] = grid.walls[cell] != 0;
        spread(grid.ends[way], Way(!way), ever_live);
    }

    // Frozen blocks must be on ends, and are walls for the others, each of which needs an end that it can reach.
    // Unless some blocks have vanished, each end also needs a block.
    bool is_stuck() {
        bool is_stuck = !freeze(position);
        if (frozen.empty()) live = ever_live;
        else if (!is_stuck) {
            spread(position.blocks, way, live);
            is_stuck = position.blocks.size() == grid.ends[way].size() && !covers(grid.ends[way]);
            spread(grid.ends[way], Way(!way), live);
            is_stuck |= !covers(position.blocks);
        }
        for (int cell : frozen) is_fixed[cell] = false;
        return is_stuck;
    }

    // A corral is floor that the walker cannot reach. Whether one beside this block can never be opened, judging
    // by the blocks round it and their neighbours.
    bool has_shut_corral(int block) {
        int last = 0;
        for (int step : grid.steps) {
            int region = position.regions[block + step];
            if (region <= 1 || region == last) continue;
            last = region;
            part.clear();
            each_cell(region, [&](int cell) { take_blocks_beside(cell); });
            for (size_t index = 0, count = part.blocks.size(); index < count; index++)
                take_blocks_beside(part.blocks[index]);
            if (int(part.blocks.size()) <= MOST_BLOCKS &&
                stays_shut(position.flooded[position.region_ends[region - 1]]))
                return true;
        }
        return false;
    }

    // The blocks that the next push may be limited to: those of the PI-corral that has the fewest pushes, or else all.
    const std::vector<int>& blocks_to_push() {
        chosen = position.blocks;
        for (int region = 2, fewest = INT_MAX; way == FORWARD && region <= position.region_count(); region++)
            if (int pushes = pushes_into(region); pushes < fewest) fewest = pushes, chosen = part.blocks;
        return chosen;
    }

  private:
    static constexpr int MOST_BLOCKS = 20, MOST_STATES = 200;  // in the search of a corral
    Meter& meter;
    Position& position;
    const Grid& grid;
    const Way way;
    Position part;  // some of the blocks
    ScopedTable known;
    Vector<char> verdicts;  // of `stays_shut`, for each known state
    std::vector<char> is_fixed, is_inside;
    std::vector<int> frozen, queue, chosen;

    // The cell besides the next one that must be free, for a block to take a step.
    static int room(Way way, int block, int step) { return way == FORWARD ? block - step : block + 2 * step; }

    // Mark where lone blocks can be moved from some cells.
    void spread(const std::vector<int>& cells, Way how, std::vector<char>& marks) {
        marks.assign(grid.size, false);
        queue = cells;
        for (int cell : cells) marks[cell] = true;
        for (size_t index = 0; index < queue.size(); index++)
            if (int cell = queue[index]; !is_fixed[cell])
                for (int step : grid.steps)
                    if (!(marks[cell + step] | is_fixed[cell + step]) && !is_fixed[room(how, cell, step)])
                        marks[cell + step] = true, queue.push_back(cell + step);
        meter.spend(queue.size() / 4);
    }
    bool covers(const std::vector<int>& cells) const {
        return std::all_of(cells.begin(), cells.end(), [&](int cell) { return live[cell]; });
    }

    // Fix the blocks that can never move, as in `Geometry::has_frozen_block`. Returns whether all are on ends.
    bool freeze(const Position& some) {
        frozen = some.blocks;
        for (int cell : frozen) is_fixed[cell] = true;
        auto release = [&](int cell) {
            for (int step : grid.steps)
                if (ever_live[cell + step] && !is_fixed[cell + step] && !is_fixed[room(way, cell, step)])
                    return is_fixed[cell] = false, true;
            return false;
        };
        for (size_t before = 0; before != frozen.size();) {
            before = frozen.size();
            frozen.erase(std::remove_if(frozen.begin(), frozen.end(), release), frozen.end());
        }
        return are_on_ends(frozen);
    }
    bool are_on_ends(const std::vector<int>& cells) const {
        return std::all_of(cells.begin(), cells.end(), [&](int cell) { return grid.is_end[way][cell]; });
    }

    template <class Visit>
    void each_cell(int region, Visit visit) const {
        for (int index = position.region_ends[region - 1]; index < position.region_ends[region]; index++)
            visit(position.flooded[index]);
    }
    void take_blocks_beside(int cell) {
        for (int step : grid.steps)
            if (position.has_block(cell + step) && !part.has_block(cell + step)) part.add(cell + step);
    }

    // Search with the blocks of `part` alone, which only makes things easier. If they can never all be on ends, the
    // position is lost. The search gives up once the walker gets inside, or when it grows large.
    bool stays_shut(int inside) {
        int walker = part.flood_from(position.flooded[0]), index = known.add(part.state(walker));
        if (!known.fresh) return verdicts[index];
        verdicts.push(false);
        ScopedTable seen(meter, part.state_words());
        Vector<uint64_t> states(meter);
        auto put = [&](int cell) { std::copy_n(part.state(cell), seen.width, states.extend(seen.width)); };
        put(walker);
        for (int64_t at = 0; at < states.size; at += seen.width) {
            walker = part.flood_from(part.load(&states[at]));
            seen.add(part.state(walker));
            if (!seen.fresh) continue;
            if (part.regions[inside] == 1 || are_on_ends(part.blocks) || seen.count > MOST_STATES) return false;
            for (int block : part.blocks)
                for (int step : grid.steps) {
                    int next = block + step;
                    if (!ever_live[next] || part.obstacles[next] || part.regions[room(way, block, step)] != 1) continue;
                    part.move(block, next);
                    if (freeze(part)) put(way == FORWARD ? block : next + step);
                    for (int cell : frozen) is_fixed[cell] = false;
                    part.move(next, block);
                    meter.spend(2);
                }
        }
        verdicts[index] = true;
        return true;
    }

    // Grow a corral, with its blocks in `part`, until the first push of any of them must go into it (I) and is possible
    // now (P). Pushes of other blocks never touch the corral, so that push can be made before them. Some such push is
    // needed if a block or a target there is unmatched. Returns how many there are, or INT_MAX if any of this fails.
    int pushes_into(int first_region) {
        bool is_needed = false;
        int pushes = 0;
        part.clear();
        is_inside.assign(position.region_count() + 1, false);
        auto include = [&](int region) {
            if (std::exchange(is_inside[region], true)) return;
            each_cell(region, [&](int cell) { is_needed |= grid.is_end[way][cell], take_blocks_beside(cell); });
        };
        include(first_region);
        for (size_t index = 0; index < part.blocks.size(); index++) {
            int block = part.blocks[index];
            is_needed |= !grid.is_end[way][block];
            for (int step : grid.steps) {
                int walker = block - step, next = block + step;
                if (!live[next] || part.obstacles[next] || part.obstacles[walker]) continue;
                int cell = position.regions[walker] == 1 ? next : walker;  // which must be part of the corral
                if (position.regions[cell] == 1) return INT_MAX;
                if (position.has_block(cell)) part.add(cell);
                else include(position.regions[cell]), pushes += cell == next;
            }
        }
        return is_needed ? pushes : INT_MAX;
    }
};

}  // namespace keyturn::sokoban
