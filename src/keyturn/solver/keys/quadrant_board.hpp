// The bitboards of `QuadrantBfs`.
#pragma once

#include "search/machine.hpp"
#include "search/processor.hpp"

namespace keyturn {

// Some cells of a row, both ways round.
struct BitRow {
    uint64_t forwards, backwards;  // column 0 is the lowest bit of one, and the highest of the other
};

struct Probe {
    int row, quadrant;
    uint64_t bit;
};

// Each quadrant round the source is mirrored so that the source is at its row 0 and bit 0. Cells in the source's row or
// column are in two quadrants. It starts as zeroed memory.
class QuadrantBoard {
  public:
    static constexpr int SIDE = 64;

    // Open the cells that are shut, and shut those that are open.
    void toggle(const BitRow* rows, int count) {
        height = count;
        for (int row = 0; row < count; row++)
            passable[SIDE + row].forwards ^= rows[row].forwards, passable[SIDE + row].backwards ^= rows[row].backwards;
    }

    // Start a search, and fill layer 0.
    void begin(const Meter& meter, int row, int column) {
        accelerated(meter, [&](auto processor) { mirror_round(processor, row, column), sweep(processor, 1, 1); });
    }
    // Fill the next layer, and return whether it has any cell.
    bool advance(const Meter& meter) {
        accelerated(meter, [&](auto processor) { parity ^= 1, sweep(processor, active | active >> 1, 0); });
        return active != 0;
    }

    // Where to look for a cell, which is counted from the source.
    Probe probe(int down, int right) const {
        return {std::abs(down), (right < 0) + 2 * (down < 0), std::abs(right) < SIDE ? bit(std::abs(right)) : 0};
    }
    // Whether a cell was reached in a layer of this one's parity.
    bool is_reached(int layer, Probe cell) const { return reached[layer & 1][cell.row].of[cell.quadrant] & cell.bit; }
    bool is_reached(int layer, int down, int right) const { return is_reached(layer, probe(down, right)); }

  private:
    struct Quadrants {
        uint64_t of[4];  // down and right, down and left, up and right, up and left
    };
    BitRow passable[3 * SIDE] = {};                    // with empty rows above and below
    Quadrants unseen[SIDE + 1], reached[2][SIDE + 2];  // the last row is empty, which ends a sweep
    int height = 0, parity = 0;
    uint64_t active = 0;  // the rows in which the last layer has cells

    template <class Processor>
    void mirror_round(Processor, int row, uint64_t column) {
        using Lanes = typename Processor::Lanes;
        Lanes shifts = {column, 63 - column, column, 63 - column};
        int depth = std::max(row + 1, height - row);
        for (int away = 0; away <= depth; away++) {
            BitRow below = passable[SIDE + row + away], above = passable[SIDE + row - away];
            Lanes rows = {below.forwards, below.backwards, above.forwards, above.backwards};
            rows = rows >> shifts;
            copy(rows, unseen[away]);
        }
        parity = 0;
        for (auto& rows : reached) std::fill_n(rows, depth + 2, Quadrants{});
    }

    // Fill a layer from the source outwards. Each run of rows starts at one that a step back may lead into.
    template <class Processor>
    void sweep(Processor, uint64_t rows, uint64_t source) {
        typename Processor::Lanes cells = {source, source, source, source};
        const Quadrants* earlier = reached[parity ^ 1];
        Quadrants* layer = reached[parity];
        uint64_t filled = 0;
        while (rows) {
            int row = lowest_bit(rows);
            uint64_t mark = bit(row);
            for (; fill(cells, row == 0, earlier + row, unseen[row], layer[row]); row++) filled |= mark, mark <<= 1;
            rows &= 0 - (mark << 1);
        }
        active = filled;
    }

    // Given the layer's cells in the row before, replace them by those in this row. Returns whether there are any.
    template <class Lanes>
    static bool fill(Lanes& cells, bool is_first, const Quadrants* earlier, Quadrants& unseen, Quadrants& layer) {
        Lanes beside, beyond, free, known, ones = {1, 1, 1, 1};
        copy(earlier[0], beside), copy(earlier[1], beyond), copy(unseen, free), copy(layer, known);
        Lanes seeds = beside >> ones | beyond;
        seeds = seeds | (Lanes{seeds[1], seeds[0], seeds[3], seeds[2]} & ones);       // the source's column
        if (is_first) seeds = seeds | Lanes{seeds[2], seeds[3], seeds[0], seeds[1]};  // and its row
        seeds = (seeds | cells) & free;
        cells = seeds | (free & ~(free + seeds));  // the carry runs along free cells
        free = free ^ cells, known = known | cells;
        copy(free, unseen), copy(known, layer);
        Lanes folded = cells | Lanes{cells[2], cells[3], cells[0], cells[1]};
        return folded[0] | folded[1];
    }

    template <class From, class To>
    static void copy(const From& from, To& to) {
        std::memcpy(&to, &from, sizeof(To));
    }
};

}  // namespace keyturn
