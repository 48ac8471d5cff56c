// Shortens a route by solving windows of it exactly. Few blocks move in a window, and the others are walls there.
#pragma once

#include <string_view>

#include "sokoban/push_search.hpp"

namespace keyturn::sokoban {

template <int WORDS>
class Shortening {
  public:
    // Each route on the way is offered to the bounds.
    Shortening(Meter& meter, const Board& board, Bounds& bounds) : meter(meter), board(board), bounds(bounds) {}

    void start_from(const std::vector<Push>& first_pushes) {
        route = Geometry<WORDS>(board).route_of(first_pushes, true);
        replay();
    }

    void solve_windows() {
        for (size_t most_blocks = 1; most_blocks <= MOST_BLOCKS && most_blocks < board.blocks.size(); most_blocks++)
            for (size_t before = 0; before != route.size();) {
                before = route.size();
                for (size_t first = 0; first < pushes.size();) first = shorten_from(first, most_blocks);
                if (most_blocks > 2) break;  // large windows cost too much to repeat
            }
    }

  private:
    static constexpr size_t MOST_BLOCKS = 4;
    static constexpr int WINDOW_WORK = 2000;  // for each word of a bitboard
    struct Pushed {
        size_t moves;  // up to and including it
        int block, from, to;
    };
    Meter& meter;
    const Board& board;
    Bounds& bounds;
    std::string route;
    std::vector<Pushed> pushes;

    // List the route's pushes, and offer it. A new window may win sooner than the rest, which is then cut off.
    void replay() {
        std::vector<int> block_at(board.size(), NONE);
        int walker = board.start, astray = 0;
        for (size_t block = 0; block < board.blocks.size(); block++) {
            block_at[board.blocks[block]] = int(block);
            astray += !(board.codes[board.blocks[block]] & TARGET);
        }
        pushes.clear();
        for (size_t moves = 0; astray;) {
            int step = board.step(int(std::string_view("UDLR").find(route[moves++])));
            if (block_at[walker += step] == NONE) continue;
            pushes.push_back({moves, block_at[walker], walker, walker + step});
            std::swap(block_at[walker], block_at[walker + step]);
            astray += bool(board.codes[walker] & TARGET) - bool(board.codes[walker + step] & TARGET);
        }
        route.resize(pushes.back().moves);
        bounds.offer(route, int64_t(route.size()));
        meter.spend(route.size() / 16);
    }

    // Solve the longest window that starts with a push. Returns the push with which the next window starts.
    size_t shorten_from(size_t first, size_t most_blocks) {
        std::vector<int> cells = board.blocks, moving;
        for (size_t at = 0; at < first; at++) cells[pushes[at].block] = pushes[at].to;
        Board window = board;
        window.blocks.clear();
        window.targets.clear();
        for (uint8_t& code : window.codes) code &= FLOOR;
        for (int cell : cells) window.codes[cell] = 0;
        size_t last = first, next = 0;
        for (; last < pushes.size(); last++) {
            const Pushed& push = pushes[last];
            if (!std::count(moving.begin(), moving.end(), push.block)) {
                if (moving.size() == (most_blocks + 1) / 2) next = last;
                if (moving.size() == most_blocks) break;
                moving.push_back(push.block);
                window.blocks.push_back(push.from);
                window.codes[push.from] = FLOOR | BLOCK;
            }
            cells[push.block] = push.to;
        }
        for (int block : moving) {
            window.targets.push_back(cells[block]);
            window.codes[cells[block]] |= TARGET;
        }
        if (first) window.start = pushes[first - 1].from;
        size_t begin = first ? pushes[first - 1].moves : 0, length = pushes[last - 1].moves - begin;
        Bounds found{0, int64_t(length), {}};
        meter.spend(board.size() * most_blocks / 2);
        PushSearch<WORDS>(meter, window, found, last < pushes.size() ? pushes[last - 1].from : NONE)
            .advance(WINDOW_WORK * WORDS);
        if (size_t(found.upper) < length) {
            route.replace(begin, length, found.route);
            replay();
            return first;
        }
        return next ? next : last;
    }
};

}  // namespace keyturn::sokoban
