// A cheapest route, by A*. On a hard level it takes turns with greedy search and beams, which find routes; with
// DeadEnds, which may show that there is none; and with LandmarkTour, which may find a route and prove it cheapest.
#pragma once

#include "general/dead_ends.hpp"
#include "general/dense_bfs.hpp"
#include "general/heuristics/route_heuristic.hpp"
#include "general/successors.hpp"
#include "general/tours/landmark_tour.hpp"

namespace keyturn::general {

template <class Successors>
class RouteSearch : public RouteTask<Successors> {
  public:
    RouteSearch(Model& model, const State& root, RouteHeuristic& heuristic, Successors&& successors)
        : Base(model, std::move(successors)), root(root), heuristic(heuristic) {}

    Evaluation evaluate(const Word* state, int64_t g, Barred, Order::Kind kind) {
        if (rules.is_won(state)) return {Verdict::GOAL};
        if (followed) {
            int64_t moves = followed->moves_left(state);
            return {moves < FAR ? Verdict::OPEN : Verdict::PRUNED, 0, g + moves * least_cost};
        }
        int64_t estimate = std::max(heuristic.estimate(state), FINE);  // a state that is not won needs a move
        if (estimate >= FAR * FINE) return {Verdict::PRUNED};
        int64_t h = (estimate + FINE - 1) / FINE * least_cost;
        if (kind == Order::A_STAR) return {Verdict::OPEN, h};
        return {Verdict::OPEN, h, kind == Order::GREEDY ? greedy_rank(state, g, estimate) : beam_rank(state, estimate)};
    }

    void run() {
        // An easy level is solved in less time than its landmarks take.
        if (!model.tuning.eager_landmarks &&
            Search(model.meter, *this, root, {Order::A_STAR}).advance(Landmarks::effort(model)))
            return;
        heuristic.add_landmarks();
        try {
            take_turns();
        } catch (const std::bad_alloc&) {
            if (bounds.upper == NONE) find_any_route();
            throw;
        }
    }

  private:
    using Base = RouteTask<Successors>;
    using Search = BestFirst<RouteSearch>;
    using Base::model, Base::rules, Base::bounds, Base::least_cost;

    // The constants decide how soon a route is found, and never its cost.
    static constexpr int GREEDY_THING_MOVES = 256;  // a thing outweighs most walks, so the nearest is fetched next
    static constexpr int GREEDY_G_WEIGHT = 2;       // of g over h while things are left: h is then mostly later legs
    static constexpr int GREEDY_H_WEIGHT = 16;      // of h over g otherwise: g only keeps the route from wandering
    static constexpr int BEAM_THING_MOVES = 4;      // credit for a thing that the tour leaves out, and h thus misses
    static constexpr int FIRST_BEAM_WIDTH = 4, BEAM_GROWTH = 3;  // all earlier beams take half the work of the next
    static constexpr int64_t LONGEST_ROUND = 100'000;            // expansions of A*, so that the others still get turns
    static constexpr int MANY_THINGS = 32, SLOWDOWN = 16;  // past that many, expansions are slow, so rounds start short
    // A search with share n gets one expansion for every n of A*, which alone can prove a route cheapest.
    static constexpr int GREEDY_SHARE = 8, DEAD_END_SHARE = 32, BEAM_SHARE = 3;
    static constexpr int STALLED_BEAM_SHARE = 16, STALLED_BEAMS = 2;  // that many in a row found nothing cheaper
    static constexpr int ZONES_FLOODS = 2;                            // for each expansion of A*
    static constexpr int SIDE_MEMORY_QUARTERS = 3;                    // of the limit; the rest is kept for A*

    const State& root;
    RouteHeuristic& heuristic;
    std::optional<Search> greedy, beam;
    std::optional<DeadEnds> dead_ends;
    const LandmarkTour* followed = nullptr;  // set while a search goes by it alone
    bool is_solvable = false;                // as DeadEnds has shown
    int64_t beam_width = FIRST_BEAM_WIDTH;   // of the next beam; 0 once one has run out of memory
    int stalled_beams = 0;
    int64_t dead_end_budget = 0;

    int64_t greedy_rank(const Word* state, int64_t g, int64_t estimate) {
        int64_t things = heuristic.things_left(state);
        if (!things) return g * FINE / GREEDY_H_WEIGHT + estimate;
        return (GREEDY_THING_MOVES * things + g) * FINE + estimate / GREEDY_G_WEIGHT;
    }
    int64_t beam_rank(const Word* state, int64_t estimate) {
        return estimate + (heuristic.is_one_tour() ? 0 : BEAM_THING_MOVES * FINE * heuristic.things_left(state));
    }

    // Turns are measured in expansions and never in time, so that a level gives the same route on every run.
    void take_turns() {
        std::optional<Search> exact(std::in_place, model.meter, *this, root, Order{Order::A_STAR});
        LandmarkTour tour(model, root, heuristic);
        int64_t things = heuristic.things_left(root.data());
        int64_t round = model.tuning.first_round / (things > MANY_THINGS ? SLOWDOWN : 1) + 1;
        for (; !exact->advance(round); round = std::min(2 * round, LONGEST_ROUND)) {
            if (heuristic.zones.advance(ZONES_FLOODS * round)) {  // the open states' estimates are outdated
                free_side_searches();
                exact.emplace(model.meter, *this, root, Order{Order::A_STAR});
                continue;
            }
            try {
                if (bounds.upper == NONE && beam_width &&
                    shows_no_route(round / GREEDY_SHARE + 1 + things, exact->expansions / DEAD_END_SHARE + 1))
                    return;
                if (bounds.upper != NONE) {
                    greedy.reset();
                    dead_ends.reset();
                }
                improve_route(round / (stalled_beams < STALLED_BEAMS ? BEAM_SHARE : STALLED_BEAM_SHARE) + 1);
            } catch (const std::bad_alloc&) {
                free_side_searches();
                beam_width = 0;
            }
            improve_bounds(tour, round);
            if (!bounds.has_gap()) return;
        }
    }

    // Greedy search and DeadEnds are both complete: if one ends without a route, there is none.
    // DeadEnds cannot be resumed, so it starts again whenever its expansions have doubled.
    bool shows_no_route(int64_t greedy_expansions, int64_t dead_end_expansions) {
        if (!greedy) greedy.emplace(model.meter, *this, root, Order{Order::GREEDY});
        if (greedy->advance(greedy_expansions)) return bounds.upper == NONE;
        if (is_solvable || dead_end_expansions < 2 * dead_end_budget) return false;
        if (!dead_ends) dead_ends.emplace(model);
        dead_end_budget = dead_end_expansions;
        Outlook outlook = dead_ends->decide(dead_ends->add(root.data()), dead_end_budget);
        is_solvable = outlook == Outlook::WINS;
        if (is_solvable) dead_ends.reset();
        return outlook == Outlook::LOSES;
    }

    // Beams of growing width. The best route so far prunes them, and A* too.
    void improve_route(int64_t expansions) {
        while (beam_width && expansions > 0) {
            if (!beam) beam.emplace(model.meter, *this, root, Order{Order::BEAM, beam_width});
            int64_t before = beam->expansions, best = bounds.upper;
            bool has_ended = beam->advance(expansions);
            expansions -= beam->expansions - before + 1;
            if (has_ended) {
                beam.reset();
                beam_width = std::min<int64_t>(BEAM_GROWTH * beam_width, FAR);
                stalled_beams = bounds.upper == best ? stalled_beams + 1 : 0;
            }
            if (model.meter.arena.used > model.meter.arena.limit / 4 * SIDE_MEMORY_QUARTERS) throw std::bad_alloc();
        }
    }

    void improve_bounds(LandmarkTour& tour, int64_t expansions) {
        try {
            if (tour.advance(expansions)) {
                followed = &tour;
                Search(model.meter, *this, root, {Order::GREEDY}).advance(tour.expansions_to_follow());
            }
            if (model.meter.arena.used > model.meter.arena.limit / 4 * SIDE_MEMORY_QUARTERS) tour.stop();
        } catch (const std::bad_alloc&) {
            tour.stop();
        }
        followed = nullptr;
    }

    void free_side_searches() {
        greedy.reset();
        beam.reset();
        dead_ends.reset();
    }

    // After A* has run out of memory, and freed it.
    void find_any_route() {
        free_side_searches();
        heuristic.forget();
        Search(model.meter, *this, root, {Order::GREEDY}).advance(INT64_MAX);
    }
};

// From the state that `prefix` leads to, which the caller has found legal. It must end on a cell of `Task::starts`.
inline void find_route(Model& model, const Route& prefix) {
    MoveLoop& rules = model.rules();
    State root = rules.start();
    for (int move : prefix) {
        rules.play(root.data(), move);
        model.meter.spend(1);
    }
    if (rules.is_won(root.data())) return model.offer({});
    if (suits_dense_bfs(model)) return run_dense_bfs(model, root);
    RouteHeuristic heuristic(model, root);
    if (heuristic.is_unsolvable) return;
    if (PushSuccessors::suits(model)) RouteSearch(model, root, heuristic, PushSuccessors(model, false)).run();
    else RouteSearch(model, root, heuristic, MacroSuccessors(model, false)).run();
}

}  // namespace keyturn::general
