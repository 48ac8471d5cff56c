// The heuristic for a route from one root: the largest of several lower bounds on its number of moves.
//
// The first is the distance to a goal in the relaxed graph, over the steps that the relaxation lets pass.
#pragma once

#include <memory>

#include "general/heuristics/block_zones.hpp"
#include "general/heuristics/lagrangian_tour.hpp"
#include "general/heuristics/quota_detours.hpp"

namespace keyturn::general {

class RouteHeuristic {
  public:
    bool is_unsolvable = false;  // the relaxation shows that there is no route
    BlockZones zones;            // part of the estimate, once the search has advanced it to its end
    std::optional<Landmarks> landmarks;

    RouteHeuristic(Model& model, const State& root)
        : zones(model), model(model), graph(model.graph()), root(root), is_usable(model.meter), to_goal(model.meter) {
        if (!model.tuning.heuristics) return;
        is_unsolvable = !model.relaxation().run(root.data(), true);
        if (is_unsolvable) return;
        for (const Arc& arc : model.walks().arcs) {
            is_usable.push(model.relaxation().may_pass(arc));
            model.meter.spend(1);
        }
        Vector<int> distances = distances_to_goal();
        to_goal.swap(distances);
        if (model.task.needs_targets) matching = &model.matching();
    }

    // Add the heuristics that need landmarks, which take a while to find.
    void add_landmarks() {
        if (!model.tuning.heuristics) return;
        landmarks.emplace(model, root);
        auto measure = [&](const Landmark& landmark) { return distances_to(landmark); };
        if (!landmarks->tour.empty())
            tour =
                std::make_unique<LagrangianTour>(model, landmarks->tour, to_goal, graph.node_at(root.data()), measure);
        for (const Quota& quota : landmarks->quotas)
            if (quotas.size() < MOST_QUOTAS && QuotaDetours::helps(*landmarks, quota) &&
                QuotaDetours::fits(model, quota))
                quotas.emplace_back(model, *landmarks, quota, to_goal, measure);
    }

    // From each vertex.
    Vector<int> distances_to_goal() { return measured(model.goal_vertices(model.walks())); }
    Vector<int> distances_to(const Landmark& landmark) {
        Vector<int> distances(model.meter, model.walks().size, FAR);
        for (int vertex : landmark.vertices) distances[vertex] = 0;
        return measured(std::move(distances));
    }

    // In parts of a move (FINE); FAR moves at a dead end.
    int64_t estimate(const Word* state) {
        if (!to_goal.size) return 0;
        int node = graph.node_at(state), moves = to_goal[node];
        if (zones.is_ready() && moves < FAR) moves = std::max(moves, zones.estimate(state));
        if (matching && moves < FAR) moves = std::max(moves, matching->estimate(state));
        for (QuotaDetours& quota : quotas) moves = moves < FAR ? std::max(moves, quota.estimate(state, node)) : FAR;
        return tour && moves < FAR ? std::max(moves * FINE, tour->estimate(state, node)) : moves * FINE;
    }

    // The landmarks and the members of quotas that are still to be achieved. It is no bound on moves.
    int64_t things_left(const Word* state) {
        int64_t left = 0;
        for (size_t word = 1; landmarks && word < root.size(); word++)
            left += count_bits(landmarks->required[word] & ~state[word]);
        for (QuotaDetours& quota : quotas) left += std::max(quota.lacking(state), 0);
        return left;
    }

    // Whether the tour accounts for all of those.
    bool is_one_tour() const {
        return quotas.empty() && (!landmarks || landmarks->tour.size() < Landmarks::MOST_IN_TOUR);
    }

    void forget() {
        if (tour) tour->forget();
    }

  private:
    static constexpr size_t MOST_QUOTAS = 16;  // each is evaluated for every state
    Model& model;
    const RegionGraph& graph;
    const State& root;
    Vector<uint8_t> is_usable;  // for each arc
    Vector<int> to_goal;
    BlockMatching* matching = nullptr;
    std::unique_ptr<LagrangianTour> tour;
    std::vector<QuotaDetours> quotas;

    Vector<int> measured(Vector<int> distances) {
        model.walks().measure(distances.data, [&](int arc) { return is_usable[arc]; });
        return distances;
    }
};

}  // namespace keyturn::general
