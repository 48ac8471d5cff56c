// The Sokoban kernel: the search for the fewest moves, and on a hard level a search for any route beside it.
#pragma once

#include "search/side_search.hpp"
#include "sokoban/feature_search.hpp"
#include "sokoban/shortening.hpp"

namespace keyturn::sokoban {

struct Tuning {
    int64_t turn;    // of the exact search, in work. A level that outlasts four is hard.
    int64_t visits;  // in the first round of the search for any route
    bool wants_thread;
    bool proves;  // or else it only looks for any route
};

// Leaves the bounds without a route only if there is none.
template <int WORDS>
void find_route(Meter& meter, const Board& board, Bounds& bounds, int64_t visits) {
    auto space = std::make_unique<Workspace>(meter, board);
    std::vector<Push> pushes = find_pushes(*space, visits);
    if (pushes.empty()) return;
    Shortening<WORDS> shortening(meter, board, bounds);
    shortening.start_from(space->grid.unpadded(pushes));
    shortening.start_from(space->grid.unpadded(space->with_legs_joined(pushes)));
    space.reset();
    shortening.solve_windows();
}

template <int WORDS>
void solve_in(Meter& meter, const Board& board, Bounds& bounds, const Tuning& tuning) {
    auto any_route = [&](Meter& its_meter, Bounds& its_bounds) {
        find_route<WORDS>(its_meter, board, its_bounds, tuning.visits);
    };
    if (!tuning.proves) return any_route(meter, bounds);
    std::unique_ptr<SideSearch> side;
    try {
        PushSearch<WORDS> exact(meter, board, bounds);
        if (exact.advance(4 * tuning.turn)) return;
        side = std::make_unique<SideSearch>(meter, bounds, any_route, tuning.wants_thread);
        while (!exact.advance(tuning.turn) && side->take_turn()) {
        }
    } catch (const Stopped&) {
        if (side) side->collect();
        throw;
    } catch (const std::bad_alloc&) {
        if (!side || !side->collect()) any_route(meter, bounds);  // again, now with all the memory
        if (bounds.has_route()) throw;
    }
}

inline void solve(Meter& meter, const Board& board, Bounds& bounds, const Tuning& tuning) {
    if (std::all_of(board.targets.begin(), board.targets.end(), [&](int cell) { return board.codes[cell] & BLOCK; }))
        bounds.offer("", 0);
    else if (board.size() <= 64) solve_in<1>(meter, board, bounds, tuning);
    else if (board.size() <= 128) solve_in<2>(meter, board, bounds, tuning);
    else if (board.size() <= 256) solve_in<4>(meter, board, bounds, tuning);
    else if (board.size() <= 512) solve_in<8>(meter, board, bounds, tuning);
    else solve_in<MOST_CELLS / 64>(meter, board, bounds, tuning);
}

}  // namespace keyturn::sokoban
