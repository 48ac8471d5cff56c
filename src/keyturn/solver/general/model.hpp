// One level in the general kernel, and all that its searches share. Each part is built when it is first asked for.
//
//   move_loop, cells           what a move does
//   region_graph, macro_moves  plain floor contracted, and the walks across it
//   relaxed_graph, relaxation  distances and reachability with the guards relaxed
//   route_search               a cheapest route: BestFirst with successors and heuristics/, or dense_bfs
//   tours/                     the cheapest order in which to fetch many things
//   dead_ends                  whether a state can be won at all, by settling, repayments and novelty
//   soft_lock_search           a cheapest route to a dead end, unless retraceable_proof or worst_cases rules one out
//   reach_search               which cells can be entered
#pragma once

#include <optional>

#include "general/heuristics/block_matching.hpp"
#include "general/relaxation.hpp"

namespace keyturn::general {

constexpr int64_t FINE = 1024;  // parts of a move, for heuristics whose values are fractions

// Tests change these, so that small levels run the code for large ones, or run without a shortcut.
struct Tuning {
    bool regions = true;           // contract plain floor, and go from push to push
    int longest_rim = 2048;        // nodes beside a region, each of which costs one flood of it
    bool dominance = true;         // use the task's properties
    bool heuristics = true;        // use distances, landmarks and relaxed reachability
    bool worst_cases = true;       // look for soft-locks in an abstraction first
    int dense_bits = 6;            // DenseBfs takes variables of up to this many bits,
    int many_things = 256;         // if there are none, or more things than this
    int first_round = 2000;        // expansions before other searches join A*
    bool eager_landmarks = false;  // find them before any search
};

class Model {
  public:
    Meter meter;
    Task task;
    MapText text;
    Tuning tuning;
    Bounds bounds;  // of the search that is running

    MoveLoop& rules() { return once(move_loop, meter, task, once(cell_table, meter, task, text)); }
    const RegionGraph& graph() { return once(region_graph, meter, rules(), tuning.regions, tuning.longest_rim); }
    MacroMoves& macros() { return once(macro_moves, meter, rules(), graph()); }
    const RelaxedGraph& links() { return once(link_graph, meter, rules(), graph(), nullptr); }
    const RelaxedGraph& walks() { return once(walk_graph, meter, rules(), graph(), &macros()); }
    Relaxation& relaxation() { return once(relaxed_reach, meter, rules(), graph(), links()); }
    BlockMatching& matching() { return once(block_matching, meter, rules(), graph()); }

    // Keep a winning route if it is the cheapest so far.
    void offer(const Route& route) {
        int64_t cost = 0;
        for (int move : route) cost += task.moves[move].cost;
        bounds.offer({route.begin(), route.end()}, cost);
    }

    // Forget whatever the last search changed, even if a limit cut it short.
    void begin(int absent) {
        bounds = {};
        meter.expansions = 0;
        if (!tuning.dominance) {
            Properties& properties = task.properties;
            for (auto* mask : {&properties.monotone, &properties.gains, &properties.rising, &properties.deferrable})
                mask->assign(mask->size(), 0);
            properties.is_retraceable = properties.is_retraceable_but_for_one_ways = false;
            properties.families.clear();
            properties.resources.clear();
        }
        rules().absent = absent;
        rules().trail = nullptr;
        if (relaxed_reach) relaxed_reach->frozen = relaxed_reach->capped = NONE;
    }

    // For each vertex of a relaxed graph: 0 where the level may be won, and else FAR. It is the input of `measure`.
    Vector<int> goal_vertices(const RelaxedGraph& relaxed) {
        Vector<int> distances(meter, relaxed.size, task.needs_exit ? FAR : 0);
        for (int node = 0; node < graph().size() && task.needs_exit; node++)
            if (rules().cells.tile(graph().nodes[node].cell).wins != NEVER) distances[node] = 0;
        return distances;
    }

  private:
    std::optional<Cells> cell_table;
    std::optional<MoveLoop> move_loop;
    std::optional<RegionGraph> region_graph;
    std::optional<MacroMoves> macro_moves;
    std::optional<RelaxedGraph> link_graph, walk_graph;
    std::optional<Relaxation> relaxed_reach;
    std::optional<BlockMatching> block_matching;

    template <class Part, class... Arguments>
    static Part& once(std::optional<Part>& part, Arguments&&... arguments) {
        return part ? *part : part.emplace(std::forward<Arguments>(arguments)...);
    }
};

}  // namespace keyturn::general
