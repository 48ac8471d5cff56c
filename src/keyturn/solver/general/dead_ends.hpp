// Whether a state can still be won, however many moves it takes: greedy search over settled states.
//
// Not a BestFirst: it is run from many roots, and its table keeps each state's answer for the later runs. Every state
// on a path to a win can be won, and every state that a failed run reached is a dead end.
#pragma once

#include "general/component_cache.hpp"
#include "general/heuristics/block_zones.hpp"
#include "general/novelty.hpp"
#include "general/repayments.hpp"
#include "search/state_table.hpp"

namespace keyturn::general {

enum class Outlook : uint8_t { UNDECIDED, WINS, LOSES };

class DeadEnds {
  public:
    Settler settler;
    ScopedTable states;  // the settled ones

    explicit DeadEnds(Model& model)
        : settler(model, Settler::should_roam(model)), states(model.meter, model.rules().words), model(model),
          meter(model.meter), rules(model.rules()), graph(model.graph()), to_goal(model.goal_vertices(model.links())) {
        model.links().measure(to_goal.data);
        if (model.tuning.heuristics && model.task.needs_targets) matching = &model.matching();
        if (do_latches_decide()) anchor.push(graph.node_of[model.task.starts[0]]);
    }

    // The index of a state's settled form. With `is_cached`, the other nodes of its component need no flood later.
    // With blocks that always pays, since many pushes lead to the same layout.
    int add(const Word* state, bool is_cached = false) {
        if (anchor.size) return add_by_latches(state);
        if (int known = cache.find(state); known != NONE) return known;
        int index = settle(state);
        if (index == last_settled && (is_cached || rules.block_count) &&
            settler.first_component.size >= LARGE_COMPONENT)
            cache.store(state, settler.first_component, index);
        return index;
    }

    Outlook outlook(int index) const { return records[index].outlook; }

    // Calls `visit(child, event)` for the successors of a settled state, until that returns true.
    // With `prunes`, dominated ones may be left out.
    template <class Visit>
    bool any_successor(int index, bool prunes, Visit visit) {
        parent.assign(states.at(index), states.at(index) + rules.words);
        if (std::exchange(last_settled, NONE) != index) settler.settle(parent);
        events.swap(settler.events);
        if (prunes) repayments.prune(parent, events);
        meter.expansions++;
        for (const Link* event : events)
            if (child = parent; settler.play(child, *event) && visit(child.data(), event)) return true;
        return false;
    }

    // UNDECIDED if it takes more than `limit` expansions.
    Outlook decide(int root, int64_t limit = INT64_MAX) {
        if (outlook(root) != Outlook::UNDECIDED) return outlook(root);
        if (zones.estimate(states.at(root)) == FAR) return records[root].outlook = Outlook::LOSES;
        run++;
        reached.clear();
        deferred.clear();
        open.clear();
        novelty.forget();
        claim(root, NONE);
        open.push(0, 0, root);
        // The relaxation visits the whole graph, so it runs only once the search has done about as much work.
        int64_t relaxation_effort = rules.block_count ? FLOODS_PER_RELAXATION : graph.size() / NODES_PER_EXPANSION;
        for (int64_t done = 0; !open.empty();) {
            int index = open.pop().item;
            if (index < 0) {
                Deferred push = deferred[~index];
                child.assign(states.at(push.from), states.at(push.from) + rules.words);
                settler.play(child, *push.event);
                if (outlook(index = add(child.data())) == Outlook::WINS) return mark_won(push.from);
                if (!claim(index, push.from)) continue;
            }
            if (done == limit) return Outlook::UNDECIDED;
            if (done >= model.tuning.first_round / EASY_DIVISOR && zones.advance(ZONES_SHARE))
                return decide(root, limit - done);
            if (done++ == relaxation_effort && relaxation_fails(root)) break;
            if (index != root && has_other_variables(index) && relaxation_fails(index)) continue;
            if (expand(index)) return mark_won(index);
        }
        for (int index : reached) records[index].outlook = Outlook::LOSES;
        return Outlook::LOSES;
    }

  private:
    static constexpr int LARGE_COMPONENT = 16;          // nodes; a smaller one is quick to flood again
    static constexpr int LARGEST_RELAXATION = 100'000;  // nodes; on more it would take most of the time
    static constexpr int FLOODS_PER_RELAXATION = 4;     // with blocks, an expansion floods much of the graph
    static constexpr int NODES_PER_EXPANSION = 8;       // without, it is as much work as relaxing a few nodes
    static constexpr int EASY_DIVISOR = 128;  // of `first_round`: a run that ends so soon needs no pattern database
    static constexpr int ZONES_SHARE = 8;     // of the work, for each later expansion, since every run will use it
    struct Record {
        Outlook outlook;
        int run, parent;  // the last run that reached the state, and from where
        int rank;         // the lowest goes first
    };
    struct Deferred {  // a successor that is not yet settled
        int from;
        const Link* event;
    };
    Model& model;
    Meter& meter;
    MoveLoop& rules;
    const RegionGraph& graph;
    BlockMatching* matching = nullptr;
    BlockZones zones{model};
    Vector<int> to_goal;
    Vector<Record> records{meter};
    ComponentCache cache{model};
    Scoped<Heap> open{meter};  // of indices of states, and the complements of indices of `deferred`
    Vector<Deferred> deferred{meter};
    Novelty novelty{model};
    Repayments repayments{model};
    Vector<int> reached{meter};  // in this run
    Vector<const Link*> events{meter};
    int run = 0;
    int last_settled = NONE;    // the state whose events the settler has
    Vector<int> anchor{meter};  // the start's node, if a state's latches alone decide what it settles to
    State scratch, parent, child, latches;

    int pushes_left(const Word* state) { return matching ? matching->estimate(state) : 0; }

    int settle(const Word* state) {
        scratch.assign(state, state + rules.words);
        int pushes = pushes_left(state);
        if (pushes < FAR) settler.settle(scratch);
        int index = states.add(scratch.data());
        if (states.fresh) records.push(pushes < FAR ? record_of(pushes) : Record{Outlook::LOSES, 0, NONE, FAR});
        last_settled = pushes < FAR ? index : NONE;
        return index;
    }

    // The walker can then return to its start and fetch every gain that the latches allow, from any true state.
    bool do_latches_decide() const {
        const Properties& properties = model.task.properties;
        int flags = 0;
        for (int word = 0; word < rules.variable_words; word++)
            flags += count_bits(properties.gains[word] | properties.latches[word]);
        return settler.roams && properties.is_retraceable && flags == model.task.bits;
    }

    int add_by_latches(const Word* state) {
        latches.assign(state, state + rules.words);
        latches[0] = model.task.starts[0];
        for (int word = 0; word < rules.variable_words; word++)
            latches[1 + word] &= model.task.properties.latches[word];
        int index = cache.find(latches.data());
        if (index == NONE) cache.store(latches.data(), anchor, index = settle(state));
        return index;
    }

    // Of the state that was just settled. Those near a goal, and with many gains, are tried first.
    Record record_of(int pushes) const {
        if (settler.has_won) return {Outlook::WINS, 0, NONE, 0};
        int nearest = FAR, missing = 0;
        for (int node : settler.component) nearest = std::min(nearest, to_goal[node]);
        if (nearest == FAR && model.tuning.heuristics) return {Outlook::LOSES, 0, NONE, 0};
        const Properties& properties = rules.task.properties;
        for (int word = 0; word < rules.variable_words; word++)
            missing += count_bits(~(scratch[1 + word] ^ properties.best_at_zero[word]) & properties.gains[word]);
        return {Outlook::UNDECIDED, 0, NONE, std::min(nearest + pushes + missing, FAR - 1)};
    }

    // With blocks, a state leads to so many layouts that the relaxation is worth running whenever a variable changes.
    bool has_other_variables(int index) {
        const Word *state = states.at(index), *before = states.at(records[index].parent);
        return rules.block_count && !std::equal(state + 1, state + 1 + rules.variable_words, before + 1);
    }

    bool relaxation_fails(int index) {
        if (zones.is_ready() || !model.tuning.heuristics || model.graph().size() > LARGEST_RELAXATION) return false;
        if (model.relaxation().run(states.at(index))) return false;
        records[index].outlook = Outlook::LOSES;
        return true;
    }

    // Returns whether the state is undecided, and new to this run.
    bool claim(int index, int from) {
        Record& record = records[index];
        if (record.outlook != Outlook::UNDECIDED || std::exchange(record.run, run) == run) return false;
        record.parent = from;
        reached.push(index);
        return true;
    }

    // Returns whether a successor is known to win. With blocks there are many successors, each of which takes a long
    // flood, so they are ranked as they are and settled only when their turn comes.
    bool expand(int index) {
        int rank_without_pushes = records[index].rank - pushes_left(states.at(index));
        return any_successor(index, true, [&](const Word* next, const Link* event) {
            int item = rules.block_count ? cache.find(next) : add(next);
            if (item != NONE && !claim(item, index)) return outlook(item) == Outlook::WINS;
            // Ties go to the newest state. With blocks they go to the oldest: depth-first pushes scatter the blocks.
            if (!rules.block_count) open.push(records[item].rank, uint32_t(reached.size), item);
            else if (int pushes = pushes_left(next), moves = zones.estimate(next); pushes < FAR && moves < FAR) {
                if (item == NONE) item = ~int(deferred.size);
                deferred.push({index, event});
                int64_t rank = int64_t(pushes) + (moves ? moves : rank_without_pushes);
                open.push(rank + novelty.penalty(next), ~uint32_t(deferred.size), item);
            }
            return false;
        });
    }

    Outlook mark_won(int index) {
        for (; index != NONE; index = records[index].parent) records[index].outlook = Outlook::WINS;
        return Outlook::WINS;
    }
};

}  // namespace keyturn::general
