// A shortest plan in one case, under a hierarchy of ZoneBounds whose zones shrink from each level to the next.
//
// TourBound prunes the first level, each level the next, and the last is the heuristic of A*. A level covers the plans
// up to some length past the lower bound, and is built again when that bound has passed it. Small zones have many
// states for each step of that slack, so they get less of it.
#pragma once

#include <deque>

#include "minigrid/refining_search.hpp"

namespace keyturn::minigrid {

class CaseSearch {
  public:
    const Task task;
    const Rules rules{task};
    Bounds bounds;

    CaseSearch(Meter& meter, Task narrowed, const State& start, Distances& distances, const std::vector<Zones>& zones,
               Tuning tuning)
        : task(std::move(narrowed)), meter(meter), start(start), distances(distances), zones(zones), tuning(tuning),
          search(meter, rules, start, distances, tuning, bounds) {}

    // Build one level, or run A*. Only plans of at most `steps` are wanted.
    void advance(int steps) {
        if (std::exchange(is_new, false) && search.run(steps, std::min(PATIENCE, tuning.patience)))
            return bounds.raise_lower(steps + 1);
        while (!levels.empty() && levels.back().longest < bounds.lower) levels.pop_back();
        if (!levels.empty()) steps = std::min(steps, levels.back().longest);
        if (levels.size() == zones.size()) {
            search.use(levels.back());
            search.run(steps, INT64_MAX);
            return bounds.raise_lower(steps + 1);
        }
        int slack = LAST_SLACK << (zones.size() - 1 - levels.size());
        int longest = std::min(steps, int(bounds.lower) + slack);
        if (levels.empty())
            add_level(longest, ByTours{search.tours, search.doors, zones[0], State(task), Vector<int>(meter),
                                       Vector<Parts>(meter)});
        else add_level(longest, ByLevel{levels.back()});
        ZoneBound& level = levels.back();
        if (!level.is_cut) level.longest = steps;  // more slack would add nothing, so a case with no plan ends
        bounds.raise_lower(std::min(level.estimate(level.root), level.longest + 1));
    }

  private:
    static constexpr int PATIENCE = 2000;  // work for A* under TourBound, which ends most cases
    static constexpr int LAST_SLACK = 2;   // each level before the last has twice that of the next
    Meter& meter;
    const State& start;
    Distances& distances;
    const std::vector<Zones>& zones;  // by level
    const Tuning tuning;
    RefiningSearch search;
    std::deque<ZoneBound> levels;
    bool is_new = true;

    struct Parts {
        int room, phase, doors_to_open, next;
    };
    struct ByTours {
        TourBound& tours;
        const DoorBound& doors;
        const Zones& rooms;
        State state;
        Vector<int> firsts;   // by arrangement
        Vector<Parts> parts;  // a list for each, by the agent's room

        static int start() { return NONE; }
        static int follow(int, Move, int) { return NONE; }
        int estimate(int, int arrangement, const uint64_t* words, int pose) {
            if (arrangement == firsts.size) firsts.push(NONE);
            int room = rooms.of(pose >> 2), index = firsts[arrangement];
            while (index != NONE && parts[index].room != room) index = parts[index].next;
            if (index == NONE) {
                state.load(words);
                state.set_cell(pose >> 2);
                int first = firsts[arrangement];
                int doors_to_open = first == NONE ? doors.estimate(state) : parts[first].doors_to_open;
                firsts[arrangement] = index = int(parts.size);
                parts.push({room, tours.phase_of(state, &rooms), doors_to_open, first});
            }
            return tours.estimate(parts[index].phase, pose) + parts[index].doors_to_open;
        }
    };
    struct ByLevel {
        ZoneBound& level;

        int start() const { return level.root; }
        int follow(int guide, Move move, int pose) { return level.follow(guide, move, pose); }
        int estimate(int guide, int, const uint64_t*, int) const { return level.estimate(guide); }
    };

    template <class Heuristic>
    void add_level(int steps, Heuristic heuristic) {
        levels.emplace_back(meter, ZoneRules(rules, distances, zones[levels.size()]), start, steps, heuristic);
    }
};

}  // namespace keyturn::minigrid
