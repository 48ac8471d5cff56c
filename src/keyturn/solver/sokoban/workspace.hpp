// What the searches for any route share: one position to work on, its moves, and the deadlocks that they have learnt.
#pragma once

#include "sokoban/deadlocks.hpp"
#include "sokoban/macro_moves.hpp"

namespace keyturn::sokoban {

struct Workspace {
    Meter& meter;
    const Grid grid;
    Position position;
    MacroMoves macros;
    Deadlocks deadlocks[2];

    Workspace(Meter& meter, const Board& board)
        : meter(meter), grid(board), position(meter, grid), macros(meter, position),
          deadlocks{{meter, position, FORWARD}, {meter, position, BACKWARD}} {}

    // Place the blocks as a search starts, and call `visit` with each cell on which the walker may start.
    template <class Visit>
    void each_start(Way way, Visit visit) {
        position.place(grid.ends[!way]);
        for (int cell : grid.floor)
            if (way == FORWARD ? cell == grid.start : !position.obstacles[cell]) visit(cell);
    }

    // After the walker's flood, get ready to find moves. Returns false at a deadlock.
    bool prepare(Way way, Leg last) {
        if (deadlocks[way].is_stuck()) return false;
        position.flood_the_rest();
        if (last.to > 0 && deadlocks[way].has_shut_corral(last.to)) return false;
        macros.find_contacts();
        return true;
    }

    // Whether the legs can be played, given that all can be but those from `first` to `last`. Their pushes, or pulls,
    // are added to a list if there is one.
    bool play(Way way, int walker, const std::vector<Leg>& legs, size_t first, size_t last, std::vector<Push>* pushes) {
        position.place(grid.ends[!way]);
        meter.spend(legs.size() / 8);
        for (size_t at = 0; at <= last && at < legs.size(); at++) {
            if (at >= first && !can_play(way, walker, legs[at], pushes)) return false;
            position.play(legs[at]);
            walker = legs[at].walker;
        }
        return true;
    }

    // Join each two legs of a block that can be made as one, at the time of either. Most of a search's detours go.
    void join_legs(Way way, int walker, std::vector<Leg>& legs) {
        for (size_t before = 0; before != legs.size();) {
            before = legs.size();
            for (size_t first = legs.size(); first--;) {
                size_t second = first + 1;
                while (second < legs.size() && legs[second].from != legs[first].to) second++;
                if (second == legs.size()) continue;
                for (size_t dropped : {first, second}) {
                    std::vector<Leg> fewer = legs;
                    fewer[first] = fewer[second] = Leg(legs[first].from, legs[second].to, legs[second].walker);
                    fewer.erase(fewer.begin() + dropped);
                    if (!play(way, walker, fewer, first, second, nullptr)) continue;
                    legs = fewer;
                    break;
                }
            }
        }
    }

    std::vector<Push> with_legs_joined(const std::vector<Push>& pushes) {
        std::vector<Leg> legs;
        for (auto [from, to] : pushes)
            if (!legs.empty() && legs.back().to == from) legs.back() = Leg(legs.back().from, to, from);
            else legs.emplace_back(from, to, from);
        join_legs(FORWARD, grid.start, legs);
        std::vector<Push> joined;
        play(FORWARD, grid.start, legs, 0, legs.size(), &joined);
        return joined;
    }

  private:
    bool can_play(Way way, int walker, Leg leg, std::vector<Push>* pushes) {
        position.flood_from(walker);
        if (leg.from == std::abs(leg.to) && position.regions[leg.walker] == 1) return true;
        macros.find_contacts();
        const auto& moves = macros.find(way, leg.from, deadlocks[way].ever_live);
        auto side = std::find(grid.steps, grid.steps + 4, leg.walker - std::abs(leg.to)) - grid.steps;  // 4 if none
        auto move = std::find_if(moves.begin(), moves.end(), [&](const MacroMoves::Move& each) {
            return each.cell == std::abs(leg.to) && each.sides >> side & 1;
        });
        if (move == moves.end()) return false;
        for (size_t end = pushes ? pushes->size() : 0; pushes && move->previous != NONE;) {
            int to = move->cell;
            move = moves.begin() + move->previous;
            pushes->insert(pushes->begin() + end, {move->cell, to});
        }
        return true;
    }
};

}  // namespace keyturn::sokoban
