// Which cells some legal route enters.
//
// The relaxation rules out most other cells at once, and greedy search over settled states decides the rest. Settled
// states enter every cell that true states do. They enter more only if a gain on the way would have won, and so ended
// the level. Where that is possible, a search over true states confirms each cell.
#pragma once

#include "general/component_cache.hpp"
#include "general/heuristics/block_zones.hpp"
#include "general/novelty.hpp"
#include "general/repayments.hpp"
#include "search/best_first.hpp"

namespace keyturn::general {

// A task for greedy search over settled states, towards the nearest of some nodes. Steps cost nothing, so no state is
// expanded twice. A state's label is its distance to those nodes, or NONE if it has no successors.
class Approach : public SearchTask<int, int> {
  public:
    // With `rests`, that gets a 1 for each node on which the walker can stand.
    Approach(Model& model, Settler& settler, const Vector<int>& targets, Vector<uint8_t>* rests)
        : rules(model.rules()), settler(settler), rests(rests), distances(model.meter, model.links().size, FAR),
          events(model.meter), novelty(model), repayments(model), expanded(model) {
        for (int node : targets) model.links().each_entry(node, [&](int vertex) { distances[vertex] = 0; });
        model.links().measure(distances.data);
    }

    // Settle a state in place, and return its label.
    int settle(State& state) {
        settler.settle(state);
        int nearest = FAR;
        for (int node : settler.component) {
            nearest = std::min(nearest, distances[node]);
            if (rests) (*rests)[node] = 1;
        }
        return settler.events.size ? nearest : NONE;
    }

    // As in DeadEnds, a state with blocks is settled only when its turn comes. Until then it has its parent's label.
    template <class Emit>
    void expand(const Word* state, const Node&, Emit emit) {
        if (expanded.find(state) != NONE) return;
        parent.assign(state, state + rules.words);
        int label = settle(parent);
        if (rules.block_count) expanded.store(state, settler.first_component, 0);
        events.swap(settler.events);
        if (settler.roams) repayments.prune(parent, events);
        for (const Link* link : events)
            if (child = parent; settler.play(child, *link)) {
                if (!rules.block_count) label = settle(child);
                if (expanded.find(child.data()) == NONE) emit(child.data(), 0, label);
            }
    }

    // Ties are broken as in DeadEnds.
    Evaluation evaluate(const Word* state, int64_t, int distance, Order::Kind) {
        if (distance == NONE) return {Verdict::PRUNED};
        return {Verdict::OPEN, 0, (distance + novelty.penalty(state)) << 32 | (rules.block_count ? 0 : --tie_break)};
    }

  private:
    const MoveLoop& rules;
    Settler& settler;
    Vector<uint8_t>* rests;
    Vector<int> distances;
    Vector<const Link*> events;
    Novelty novelty;
    Repayments repayments;
    ComponentCache expanded;
    State parent, child;
    uint32_t tie_break = UINT32_MAX;
};

class ReachSearch {
  public:
    // Only the cells in `wanted` are decided. Without it all are, and the level must be one that cannot be won.
    ReachSearch(Model& model, const std::vector<int>* wanted)
        : model(model), meter(model.meter), rules(model.rules()), graph(model.graph()), start(rules.start()),
          entered(meter, graph.size()), undecided(meter) {
        model.relaxation().run(start.data(), true);
        auto consider = [&](int node) {
            if (node == NONE) return;
            if (!model.tuning.heuristics || model.relaxation().can_enter(node) ||
                (!wanted && model.relaxation().can_rest_on(node)))
                undecided.push(node);
        };
        if (wanted)
            for (int cell : *wanted) consider(graph.node_of[cell]);
        else
            for (int node = 0; node < graph.size(); node++) consider(node);
        shows_rests = !wanted;
    }

    void run() {
        if (rules.is_won(start.data())) return;
        Vector<int> candidates(meter);
        for (int node : undecided) candidates.push(node);
        is_sound = shows_rests || !can_gains_win();
        explore(false);
        if (is_sound) return;
        undecided.clear();
        for (int node : candidates)
            if (entered[node]) undecided.push(node);
        entered.fill(0);
        is_sound = true;
        explore(true);
    }

    // A byte for each cell. After a limit, it has only the cells that are proved.
    void write(char* flags) const {
        for (int cell = 0; cell < rules.cells.count; cell++)
            flags[cell] = is_sound && graph.node_of[cell] != NONE && entered[graph.node_of[cell]];
    }

  private:
    static constexpr int RESTART_DIVISOR = 64;     // of `first_round`: a restart costs only one table of distances
    static constexpr int SCAN_PER_EXPANSION = 16;  // undecided nodes, so that scanning them takes little of the time
    static constexpr int EASY_DIVISOR = 4;  // of `first_round`: a search that ends so soon needs no pattern database
    Model& model;
    Meter& meter;
    MoveLoop& rules;
    const RegionGraph& graph;
    const State start;
    Vector<uint8_t> entered;  // for each node
    Vector<int> undecided;
    BlockZones zones{model};
    bool shows_rests;      // for a picture, the cells where the walker starts or lands count too
    bool is_sound = true;  // all of `entered` is truly entered

    // Drop the nodes that have been entered, and return whether there were any.
    bool drop_decided() {
        int64_t before = undecided.size;
        undecided.size = std::remove_if(undecided.begin(), undecided.end(), [&](int node) { return entered[node]; }) -
                         undecided.begin();
        meter.spend(before / 16);
        return undecided.size < before;
    }

    void rule_out_by_zones() {
        if (shows_rests || meter.expansions < model.tuning.first_round / EASY_DIVISOR || !zones.advance(1)) return;
        auto is_out_of_reach = [&](int node) { return !zones.can_enter(node); };
        undecided.size = std::remove_if(undecided.begin(), undecided.end(), is_out_of_reach) - undecided.begin();
    }

    bool can_gains_win() const {
        auto is_conditional = [](const Tile& tile) { return tile.wins > ALWAYS; };
        return !model.task.goal.empty() || model.task.needs_targets ||
               std::any_of(model.task.tiles.begin(), model.task.tiles.end(), is_conditional);
    }

    // Each restart may run half as long again as the last, so that one of them ends.
    void explore(bool is_exact) {
        int64_t expansions = model.tuning.first_round / RESTART_DIVISOR + 1;
        while (undecided.size && !approach_undecided(is_exact, expansions)) expansions += expansions / 2 + 1;
    }

    // Returns false, to be restarted, once a node that it heads for is decided and it has made `least_expansions`.
    bool approach_undecided(bool is_exact, int64_t least_expansions) {
        Settler settler(model, !is_exact && Settler::should_roam(model));
        settler.stops_at_a_win = is_exact;
        settler.entered = &entered;
        Approach approach(model, settler, undecided, shows_rests ? &entered : nullptr);
        State root = start;
        int label = approach.settle(root);
        BestFirst<Approach> search(meter, approach, root, {Order::GREEDY}, label);
        bool is_outdated = false;
        do {
            is_outdated |= search.expansions % (1 + undecided.size / SCAN_PER_EXPANSION) == 0 && drop_decided();
            rule_out_by_zones();
            if (is_outdated && undecided.size && search.expansions >= least_expansions) return false;
        } while (undecided.size && !search.advance(1));
        return true;
    }
};

}  // namespace keyturn::general
