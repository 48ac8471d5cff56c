// A maze's cells -> its junctions, and the corridors between them.
//
//     #########        Cul-de-sacs that hold nothing are filled in. What is left is junctions (forks, keys, doors,
//     #0..+..a#        starts and exits), and corridors between them, which become weighted edges:
//     ####.####
//     #...+.A1#        0 --3-- + --3-- a        + --4-- A --1-- 1
//     #########
#pragma once

#include "cells.hpp"
#include "search/pages.hpp"

namespace keyturn::keys {

// Edge number 4 * junction + direction leaves that junction that way. Where there is no corridor, it is a loop of one
// step.
struct Edge {
    int target;
    int weight;  // 4 * its steps + the direction that leads back from the target

    int cost() const { return weight >> 2; }
    int reverse() const { return 4 * target + (weight & 3); }
};

constexpr int LANES = 3;  // corridors that are walked side by side

struct ContractedMaze {
    int count = 0;           // of junctions, which are in reading order
    Array<uint8_t> codes;    // of their cells
    Array<uint8_t> degrees;  // their numbers of corridors
    Array<Edge> edges;
    Array<int> junction_of_point;
    Array<int> exits;
    int64_t length = 0;  // of all corridors together

    static constexpr int SPARE_STEPS = 8;  // at the start of each lane, so that a word can be read back from any step
    Array<char> steps[LANES];
    Array<int> places;  // of each edge's steps: LANES * the index + the lane, negated if they lead the other way

    void append_steps(int edge, Array<char>& route) const {
        size_t cost = edges[edge].cost(), place = std::abs(places[edge]);
        const char* first = &steps[place % LANES][place / LANES];
        char* added = route.extend(cost + 8);
        route.size -= 8;
        if (places[edge] > 0) std::memcpy(added, first, cost);
        else
            for (const char* last = first + cost; last > first; last -= 8, added += 8) retrace_eight(last - 8, added);
    }

  private:
    static void retrace_eight(const char* steps, char* back) {
        constexpr uint64_t EACH = 0x0101010101010101;
        uint64_t word;
        std::memcpy(&word, steps, 8);
        word = word << 32 | word >> 32;
        word = (word & 0x0000FFFF0000FFFF) << 16 | (word >> 16 & 0x0000FFFF0000FFFF);
        word = (word & 0x00FF00FF00FF00FF) << 8 | (word >> 8 & 0x00FF00FF00FF00FF);
        uint64_t is_sideways = (word >> 3 | word >> 1) & EACH;  // only L has bit 3, and only R has bit 1
        word ^= is_sideways * ('L' ^ 'R') | (is_sideways ^ EACH) * ('U' ^ 'D');
        std::memcpy(back, &word, 8);
    }
};

class Contraction {
  public:
    // `cells` has a border of walls, and a block more of them; they are closed once they have been read. The first
    // `walkers` of the points are starts.
    Contraction(Meter& meter, Array<uint8_t>& cells, int stride, const Array<int>& points, int walkers)
        : meter(meter), cells(cells), stride(stride), points(points), links(meter), blocks(meter, cells.size / BLOCK),
          junction_cells(meter), unwalked(meter) {
        moves[UP] = {-stride, DOWN, 'U'}, moves[DOWN] = {stride, UP, 'D'};
        moves[LEFT] = {-1, RIGHT, 'L'}, moves[RIGHT] = {1, LEFT, 'R'};
        open_in_pages(links, meter, blocks.size * BLOCK);
        link_cells();
        for (int walker = 0; walker < walkers; walker++) links[points[walker]] |= POINT;
    }

    void build(ContractedMaze& maze) {
        fill_empty_cul_de_sacs();
        find_junctions();
        add_junctions(maze);
        accelerated(meter, [&](auto) { add_corridors(maze); });
    }

  private:
    // A cell's links: a bit for each direction that is open, and whether it is a start, a key or an exit, or a door.
    enum : uint8_t { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, SIDES = 15, POINT = 16, DOORWAY = 32 };
    static constexpr int SLICE = 1 << 16;  // cells between checks of the budget
    static constexpr int BURST = 256;      // steps for which the lanes make room at a time

    struct Move {
        int offset;
        uint8_t back;
        char letter;
    };
    struct Block {
        uint64_t junctions;  // a bit for each cell
        int first;           // the number of junctions before it
    };

    Meter& meter;
    Array<uint8_t>& cells;
    const int stride;
    const Array<int>& points;
    Move moves[RIGHT + 1] = {};  // to each side, and none for no side
    Vector<uint8_t> links;
    Vector<Block> blocks;
    Vector<int> junction_cells;
    Vector<uint64_t> unwalked;  // a bit for each edge

    static constexpr uint8_t without_lowest(uint8_t bits) { return bits & uint8_t(bits - 1); }
    // Exactly one direction is open, and the cell is no point.
    static constexpr bool is_tip(uint8_t link) {
        return (uint8_t(link & SIDES) != 0) & (without_lowest(link & (POINT | SIDES)) == 0);
    }
    // Once no tip is left: it is a point, a door on the way to one, or open in more than two directions.
    static constexpr bool is_junction(uint8_t link) {
        return uint8_t((link & POINT) | without_lowest(without_lowest(link))) != 0;
    }

    void link_cells() {
        const int64_t end = cells.size - BLOCK - stride, row = stride;
        for (int64_t first = row; first < end; first += SLICE) {
            accelerated(meter,
                        [&](auto) { link(&cells[first], row, std::min<int64_t>(SLICE, end - first), &links[first]); });
            meter.spend(SLICE / 1024);
        }
    }
    static void link(const uint8_t* __restrict cells, int64_t stride, int64_t count, uint8_t* __restrict links) {
        auto where = [](bool holds, uint8_t bits) { return uint8_t(-uint8_t(holds) & bits); };
        for (int64_t cell = 0; cell < count; cell++) {
            uint8_t sides = where(cells[cell - stride], UP) | where(cells[cell + stride], DOWN) |
                            where(cells[cell - 1], LEFT) | where(cells[cell + 1], RIGHT);
            uint8_t kind = where(cells[cell] > FLOOR, POINT) + where(cells[cell] >= DOOR, DOORWAY - POINT);
            links[cell] = where(cells[cell], sides | kind);
        }
    }

    // No shortest path between two points enters a cul-de-sac that holds no point. Each cell of one must be read before
    // the next is known, so many are filled in turn, from a ring, with no branches.
    void fill_empty_cul_de_sacs() {
        Filling fillings[64];
        for (uint8_t link = 0; link < 64; link++) fillings[link] = {0, link, false};
        for (int side : {UP, DOWN, LEFT, RIGHT})
            fillings[side] = fillings[side | DOORWAY] = {visit(moves[side].offset, moves[side].back), 0, true};
        int64_t ring[RING];
        for (int first = 0; first < links.size;) {
            unsigned count = 0;
            int end = std::min(first + SLICE, int(links.size));
            accelerated(meter, [&](auto processor) {
                for (; first < end && count + BLOCK < RING; first += BLOCK)
                    for (uint64_t tips = matches(processor, &links[first], is_tip); tips; tips &= tips - 1)
                        ring[count++] = visit(first + lowest_bit(tips), 0);
            });
            meter.spend(SLICE / 1024 + fill(ring, count, fillings, links.data) / 16);
        }
    }
    struct Filling {  // what becomes of a cell with given links
        int64_t onward;
        uint8_t link, is_tip;
    };
    static constexpr unsigned RING = 512;
    // A cell, and the mask that shuts one of its sides.
    static int64_t visit(int64_t cell, uint8_t side) { return 256 * cell + uint8_t(~side); }
    static unsigned fill(int64_t* ring, unsigned last, const Filling* fillings, uint8_t* links) {
        for (unsigned next = 0; next != last; next++) {
            int64_t visited = ring[next % RING];
            Filling filling = fillings[links[visited >> 8] & visited];
            links[visited >> 8] = filling.link;
            ring[last % RING] = (visited & -256) + filling.onward;
            last += filling.is_tip;
        }
        return last;
    }

    void find_junctions() {
        accelerated(meter, [&](auto processor) {
            for (int block = 0; block < blocks.size; block++) {
                uint64_t found = matches(processor, &links[block * BLOCK], is_junction);
                blocks[block] = {found, int(junction_cells.size)};
                for (; found; found &= found - 1) junction_cells.push(block * BLOCK + lowest_bit(found));
            }
        });
        meter.spend(blocks.size / 8);
    }
    int junction_at(unsigned cell) const {
        const Block& block = blocks[cell / BLOCK];
        return block.first + count_bits(block.junctions & (bit(cell % BLOCK) - 1));
    }

    // From here on, POINT marks every junction.
    void add_junctions(ContractedMaze& maze) {
        maze.count = int(junction_cells.size);
        maze.codes.open(&meter.arena, maze.count);
        for (int junction = 0; junction < maze.count; junction++)
            maze.codes[junction] = cells[junction_cells[junction]];
        cells.close();
        maze.degrees.open(&meter.arena, maze.count);
        open_in_pages(maze.edges, meter, 4 * int64_t(maze.count));
        maze.exits.open(&meter.arena);
        unwalked.open(&meter.arena, maze.edges.size / 64 + 1);
        for (int junction = 0; junction < maze.count; junction++) {
            int cell = junction_cells[junction], sides = links[cell] & SIDES;
            links[cell] |= POINT;
            unwalked[junction / 16] |= uint64_t(sides) << junction % 16 * 4;
            maze.degrees[junction] = 0x4332'3221'3221'2110 >> 4 * sides & 7;
            std::fill_n(&maze.edges[4 * junction], 4, Edge{junction, 4});
            if (maze.codes[junction] == EXIT) maze.exits.push(junction);
            meter.spend(1);
        }
        maze.junction_of_point.open(&meter.arena, points.size);
        for (int point = 0; point < points.size; point++) maze.junction_of_point[point] = junction_at(points[point]);
    }

    // A step must wait for the one before it, so the processor has time to walk several corridors at once.
    void add_corridors(ContractedMaze& maze) {
        open_in_pages(maze.places, meter, maze.edges.size);
        Walks walks;
        int64_t step = maze.SPARE_STEPS, word = 0, busy = 0;
        for (int lane = 0; lane < LANES; lane++) {
            maze.steps[lane].open(&meter.arena, links.size / (3 * LANES) + BURST);  // enough for most mazes
            busy += start(walks, lane, word, step);
        }
        while (busy) {
            int64_t end = step + BURST;
            if (end > maze.steps[0].size)
                for (Array<char>& steps : maze.steps) steps.extend(BURST);
            while (busy && step < end) {
                for (unsigned arrived = advance(walks, maze.steps, step, end); arrived; arrived &= arrived - 1) {
                    finish(maze, walks, lowest_bit(arrived), step);
                    busy -= !start(walks, lowest_bit(arrived), word, step);
                }
            }
            meter.spend(BURST / 4);
        }
    }
    struct Walks {  // one in each lane. An idle one stays in the corner of the border.
        int64_t cells[LANES];
        unsigned sides[LANES];  // by which to leave; with POINT once it has arrived
        int edges[LANES], first_steps[LANES];
    };
    // Return whether a corridor was left to walk. None is left before `word`.
    bool start(Walks& walks, int lane, int64_t& word, int64_t step) {
        while (!unwalked[word] && word + 1 < unwalked.size) word++;
        if (!unwalked[word]) {
            walks.cells[lane] = walks.sides[lane] = 0;
            return false;
        }
        int edge = int(64 * word) + lowest_bit(unwalked[word]);
        unwalked[word] &= unwalked[word] - 1;
        walks.cells[lane] = junction_cells[edge >> 2], walks.sides[lane] = 1 << (edge & 3);
        walks.edges[lane] = edge, walks.first_steps[lane] = int(step);
        return true;
    }
    // Until some walks arrive, or `step` reaches `end`. Returns a bit for each that did.
    unsigned advance(Walks& walks, Array<char>* lanes, int64_t& step, int64_t end) const {
        const uint8_t* links = this->links.data;
        int64_t cells[LANES];
        unsigned sides[LANES], any = 0, arrived = 0;
        char* steps[LANES];
        for (int lane = 0; lane < LANES; lane++)
            cells[lane] = walks.cells[lane], sides[lane] = walks.sides[lane], steps[lane] = lanes[lane].data;
        for (; !(any & POINT) && step < end; step++)
            for (int lane = 0; lane < LANES; lane++) {
                Move move = moves[sides[lane]];
                cells[lane] += move.offset;
                steps[lane][step] = move.letter;
                any |= sides[lane] = links[cells[lane]] ^ move.back;
            }
        for (int lane = 0; lane < LANES; lane++) {
            walks.cells[lane] = cells[lane], walks.sides[lane] = sides[lane];
            arrived |= (sides[lane] & POINT) << lane;
        }
        return arrived / POINT;
    }
    void finish(ContractedMaze& maze, const Walks& walks, int lane, int64_t step) {
        int edge = walks.edges[lane], cost = int(step) - walks.first_steps[lane];
        if (maze.places[edge]) return;  // another lane has walked it from the other end
        int back = lowest_bit(links[walks.cells[lane]] ^ walks.sides[lane]);
        Edge out = {junction_at(unsigned(walks.cells[lane])), 4 * cost + back};
        unwalked[out.reverse() >> 6] &= ~bit(out.reverse() & 63);
        maze.edges[edge] = out, maze.edges[out.reverse()] = {edge >> 2, 4 * cost + (edge & 3)};
        maze.places[out.reverse()] = -(maze.places[edge] = LANES * walks.first_steps[lane] + lane);
        maze.length += cost;
    }
};

}  // namespace keyturn::keys
