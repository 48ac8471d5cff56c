// The problem of a cheapest tour from stop 0 and back: through enough stops of each group, and through all others.
#pragma once

#include <bitset>

#include "general/task.hpp"
#include "search/meter.hpp"

namespace keyturn::general {

constexpr int MOST_STOPS = 256;
using Stops = std::bitset<MOST_STOPS>;

// A leg as one number. One from a stop to itself is a loop, and means that the stop is skipped.
inline int leg_between(int from, int to) { return from * MOST_STOPS + to; }
inline int start_of(int leg) { return leg / MOST_STOPS; }
inline int end_of(int leg) { return leg % MOST_STOPS; }

struct TourProblem {
    struct Group {
        Stops members;
        int need;
    };
    int count;
    Vector<int> costs;  // from each stop to each: FAR if there is no such leg, and 0 for a member's loop
    std::vector<Group> groups;

    int cost(int from, int to) const { return costs[from * count + to]; }

    // Apart from stop 0, which stands for both the start and the goal.
    bool is_symmetric() const {
        for (int from = 1; from < count; from++)
            for (int to = 1; to < from; to++)
                if (cost(from, to) != cost(to, from)) return false;
        return true;
    }

    // That of every tour's cost, or NONE. On a grid, a leg's parity is that of its start's colour plus its end's.
    int parity() const {
        for (int offset : {0, 1}) {
            auto leaving = [&](int stop) { return stop ? cost(stop, 0) + offset : 0; };
            auto entering = [&](int stop) { return stop ? cost(0, stop) : offset; };
            int sum = 0, odd = 0;
            for (int from = 0; from < count; from++) {
                sum ^= leaving(from) ^ entering(from);
                for (int to = 0; to < count; to++)
                    if (cost(from, to) < FAR) odd |= cost(from, to) ^ leaving(from) ^ entering(to);
            }
            if (odd % 2 == 0) return sum % 2;
        }
        return NONE;
    }

    // Whether every tour visits some stop of a set.
    bool must_enter(Stops set) const {
        for (const Group& group : groups) {
            if (int((group.members & ~set).count()) < group.need) return true;
            set &= ~group.members;
        }
        return set.any();
    }
};

}  // namespace keyturn::general
