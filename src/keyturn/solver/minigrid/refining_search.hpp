// A shortest plan, by A* on an abstraction that is refined until its plan wins by the true rules.
#pragma once

#include "minigrid/abstract_search.hpp"

namespace keyturn::minigrid {

class RefiningSearch {
  public:
    TourBound tours;
    const DoorBound doors;

    RefiningSearch(Meter& meter, const Rules& rules, const State& start, Distances& distances, Tuning tuning,
                   Bounds& bounds)
        : tours(meter, rules, distances, tuning.admissible), doors(rules), rules(rules), start(start),
          distances(distances), bounds(bounds), abstraction(rules, start, tuning.abstraction),
          search(meter, rules, abstraction, tours, doors, tuning, bounds) {}

    // Looks for a plan of at most `steps` that is shorter than the best one known. Returns false if it ran out of work.
    bool run(int steps, int64_t work) {
        while (bounds.has_gap()) {
            if (!search.run(bounds.has_route() ? std::min(steps, int(bounds.upper) - 1) : steps, work)) return false;
            if (search.plan.empty()) return true;
            if (rules.steps_to_win(start, search.plan) == int(search.plan.size())) {
                bounds.offer(search.plan, int64_t(search.plan.size()));
                return true;
            }
            abstraction.refine(search.plan);
        }
        return true;
    }

    // Make this the heuristic. Its nodes can follow only the plans that keep to the locks and the barriers.
    void use(ZoneBound& zone_bound) {
        abstraction.restore_barriers(distances);
        search.zone_bound = &zone_bound;
    }

    bool is_out_of_steps() const { return search.is_out_of_steps; }

  private:
    const Rules& rules;
    const State& start;
    const Distances& distances;
    Bounds& bounds;
    Abstraction abstraction;
    AbstractSearch search;
};

}  // namespace keyturn::minigrid
