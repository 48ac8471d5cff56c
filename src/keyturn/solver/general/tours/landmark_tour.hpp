// The shortest tour of all landmarks and enough members of each quota, with every door open.
//
// It is a lower bound on a route, which achieves them in some order and walks no less between them. Where things can
// be fetched in any order it is also the optimum, and a search that follows it finds such a route at once. A* with an
// estimate of the tour would try every order that the estimate cannot tell from the best.
#pragma once

#include "general/heuristics/route_heuristic.hpp"
#include "general/tours/branch_and_cut.hpp"

namespace keyturn::general {

class LandmarkTour {
  public:
    LandmarkTour(Model& model, const State& root, RouteHeuristic& heuristic)
        : model(model), root(root), heuristic(heuristic) {
        if (!heuristic.landmarks || !model.task.least_cost()) return;
        for (const Landmark& landmark : heuristic.landmarks->flags) stops.push_back(&landmark);
        for (const Quota& quota : heuristic.landmarks->quotas) add_group(quota);
        int64_t count = int64_t(stops.size());
        has_ended = count < 2 || count > MOST_STOPS || count * model.walks().arcs.size > MOST_WORK;
        allowance = -FIRST_NODE * count * count * count;
    }

    // Search for about as long as that many expansions of A* take, and raise the model's lower bound.
    // Returns whether there is a new tour to follow.
    bool advance(int64_t expansions) {
        if (has_ended || (allowance += expansions * OPERATIONS_PER_STOP * int64_t(stops.size())) <= 0) return false;
        if (!search) begin();
        Bounds& bounds = model.bounds;
        int64_t unit = model.task.least_cost(), wanted = bounds.has_route() ? (bounds.upper + unit - 1) / unit : FAR;
        int64_t share = search->lower * unit >= bounds.lower ? LEADING_SHARE : 1;
        has_ended = search->advance(share * std::exchange(allowance, 0), wanted);
        bounds.raise_lower(search->lower * unit);
        bool is_new = search->tour != tour;
        tour = search->tour;
        if (has_ended) search.reset();
        return is_new;
    }

    // End the search, and free its memory. Its tour can no longer be followed.
    void stop() {
        has_ended = true;
        search.reset();
        distances.close();
    }

    // In moves, along the tour from its first stop that is not yet achieved. It is no lower bound.
    int64_t moves_left(const Word* state) const {
        int64_t moves = 0;
        int next = 0, vertex = model.graph().node_at(state);
        for (auto stop = tour.rbegin(); stop != tour.rend(); ++stop)
            if (!has(state, stops[*stop]->first)) moves += problem.cost(*stop, std::exchange(next, *stop));
        return moves + distance(vertex, next);
    }

    // Enough for a search to follow the tour if nothing is in the way.
    int64_t expansions_to_follow() const { return EXPANSIONS_PER_STOP * int64_t(stops.size()) + model.graph().size(); }

  private:
    static constexpr int64_t MOST_WORK = 1 << 24;         // arcs followed, and at most as many distances
    static constexpr int64_t OPERATIONS_PER_STOP = 2000;  // for each expansion of A*
    static constexpr int64_t LEADING_SHARE = 8;  // times as many while its bound is the best, as A* then lags far
    static constexpr int64_t FIRST_NODE = 10;    // times the stops cubed: its operations, which come at once
    static constexpr int64_t EXPANSIONS_PER_STOP = 8;
    Model& model;
    const State& root;
    RouteHeuristic& heuristic;
    std::vector<const Landmark*> stops{nullptr};  // stop 0 is the root, and the goal
    Vector<int> distances{model.meter};           // to each stop, from each vertex
    TourProblem problem{0, Vector<int>(model.meter), {}};
    std::optional<BranchAndCut> search;
    std::vector<int> tour;
    int64_t allowance = 0;
    bool has_ended = true;

    // Members that are landmarks are stops already.
    void add_group(const Quota& quota) {
        const State& required = heuristic.landmarks->required;
        TourProblem::Group group{{},
                                 quota.need - model.rules().count(root.data(), quota.family.bit, quota.family.length)};
        group.need -= count_flags(required.data(), quota.family.bit, quota.family.length);
        if (group.need <= 0 || stops.size() + quota.members.size() > MOST_STOPS) return;
        for (const Landmark& member : quota.members)
            if (!has(required.data(), member.first)) {
                group.members.set(stops.size());
                stops.push_back(&member);
            }
        problem.groups.push_back(group);
    }

    int distance(int vertex, int stop) const {
        int moves = distances[int64_t(stop) * model.walks().size + vertex];
        return std::min(moves + (stop ? stops[stop]->presses : 0), FAR);
    }

    void begin() {
        for (const Landmark* stop : stops) {
            Vector<int> row = stop ? heuristic.distances_to(*stop) : heuristic.distances_to_goal();
            std::copy(row.begin(), row.end(), distances.extend(row.size));
        }
        problem.count = int(stops.size());
        const std::vector<int> start{model.graph().node_at(root.data())};
        for (int from = 0; from < problem.count; from++)
            for (int to = 0; to < problem.count; to++) {
                int least = FAR;
                for (int vertex : from ? stops[from]->vertices : start) least = std::min(least, distance(vertex, to));
                if (from == to) least = problem.must_enter(Stops().set(to)) ? FAR : 0;
                problem.costs.push(least);
            }
        search.emplace(model.meter, problem);
    }
};

}  // namespace keyturn::general
