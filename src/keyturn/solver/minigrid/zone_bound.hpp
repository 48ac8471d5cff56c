// A pattern database: the distances to a win under ZoneRules, for the states on plans of at most a given length.
//
// A search that uses the database keeps, with each of its states, a guide: a node that simulates the state, and follows
// each move. If there is no node to follow to, no plan that is short enough makes that move.
#pragma once

#include <utility>

#include "minigrid/zones.hpp"

namespace keyturn::minigrid {

class ZoneBound {
  public:
    int longest;          // of the plans that it covers
    bool is_cut = false;  // whether that length kept any state out
    int root = NONE;

    // A breadth-first search lists the states, and a second one, backwards, gives their distances. The first is pruned
    // by a heuristic, which has `start()`, `follow(label, move, pose)` and `estimate(label, arrangement, words, pose)`.
    // It has its own loop, as BestFirst keeps no edges and would hash every step.
    template <class Heuristic>
    ZoneBound(Meter& meter, const ZoneRules& rules, const State& start, int longest, Heuristic& heuristic)
        : longest(longest), meter(meter), rules(rules), task(rules.task), pages_each(4 * task.cells() / PAGE + 1),
          arrangements(meter, state.width()), pages(meter), slots(meter, PAGE), nodes(meter) {
        Builder<Heuristic> builder{*this, heuristic};
        builder.search_forwards(start);
        builder.search_backwards();
    }

    int estimate(int node) const { return node == NONE ? FAR : nodes[node].distance; }

    // The node after a move that ends in a pose, or NONE.
    int follow(int node, Move move, int pose) {
        if (node == WIN) return WIN;
        int arrangement = nodes[node].arrangement;
        if (changes(arrangement, move, pose)) {
            if (next.done() == task.all_clauses()) return WIN;
            if ((arrangement = arrangements.find(next.words.data())) == NONE) return NONE;
        }
        return find(arrangement, pose);
    }

  private:
    static constexpr int WIN = 0;  // the one node for all states that have won
    // An arrangement is a state without its pose. Its nodes are listed by pose, in pages that are made when needed.
    static constexpr int PAGE = 32;
    struct Node {
        int arrangement, distance;
    };
    Meter& meter;
    const ZoneRules rules;
    const Task& task;
    const int pages_each;
    State state{task}, next{task};
    int loaded = NONE;  // the arrangement in `state`
    ScopedTable arrangements;
    Vector<int> pages, slots;  // 0 for none; the first page stays empty
    Vector<Node> nodes;

    int& page_of(int arrangement, unsigned pose) { return pages[int64_t(arrangement) * pages_each + pose / PAGE]; }
    int& slot_of(int page, unsigned pose) { return slots[int64_t(page) * PAGE + pose % PAGE]; }

    int find(int arrangement, int pose) {
        int node = slot_of(page_of(arrangement, pose), pose);
        return node ? node : NONE;
    }

    int add(int arrangement, int pose) {
        int& page = page_of(arrangement, pose);
        if (!page) {
            page = int(slots.size / PAGE);
            std::fill_n(slots.extend(PAGE), PAGE, 0);
        }
        nodes.push({arrangement, FAR});
        return slot_of(page, pose) = int(nodes.size - 1);
    }

    const State& load(int arrangement) {
        if (std::exchange(loaded, arrangement) != arrangement) state.load(arrangements.at(arrangement));
        return state;
    }

    // Whether a move that ends in a pose changes an arrangement. If so, the new one is in `next`.
    bool changes(int arrangement, Move move, int pose) {
        if (move.action <= FORWARD && !rules.has_go_to()) return false;
        return rules.apply(load(arrangement), move, task.ahead(pose >> 2, pose & 3), next);
    }

    // What is needed only until the distances are known.
    template <class Heuristic>
    struct Builder {
        struct Visit {
            int pose, label, last_edge;
        };
        struct Edge {              // from one arrangement to another
            int source, previous;  // into the same node
        };
        ZoneBound& table;
        Heuristic& heuristic;
        const Task& task = table.task;
        Vector<Visit> visits{table.meter};  // by node
        Vector<Edge> edges{table.meter};
        int steps = 0;  // to the nodes that are being added

        void search_forwards(const State& start) {
            table.nodes.push({NONE, 0});
            visits.push({NONE, NONE, NONE});
            table.next = table.rules.first_arrangement(start);
            bool has_won = table.next.done() == task.all_clauses();
            table.root = has_won ? WIN : add(intern(), start.pose(), heuristic.start());
            int node = 1;
            while (node < table.nodes.size && ++steps <= table.longest)
                for (int64_t end = table.nodes.size; node < end; node++) expand(node);
            table.is_cut |= node < table.nodes.size;
        }

        void expand(int node) {
            table.meter.spend(2 + task.object_count() / 16);
            int arrangement = table.nodes[node].arrangement;
            table.rules.for_moves(table.load(arrangement), visits[node].pose, [&](Move move, int pose) {
                auto reach = [&](int target) {
                    if (int known = table.find(target, pose); known != NONE) return known;
                    return add(target, pose, heuristic.follow(visits[node].label, move, pose));
                };
                if (table.changes(arrangement, move, pose))
                    link(node, table.next.done() == task.all_clauses() ? WIN : reach(intern()));
                else if (move.action <= FORWARD) reach(arrangement);
            });
        }

        int intern() {
            int arrangement = table.arrangements.add(table.next.words.data());
            if (table.arrangements.fresh) std::fill_n(table.pages.extend(table.pages_each), table.pages_each, 0);
            return arrangement;
        }

        int add(int arrangement, int pose, int label) {
            int rest = heuristic.estimate(label, arrangement, table.arrangements.at(arrangement), pose);
            if (steps + rest > table.longest) {
                table.is_cut |= rest < FAR;
                return NONE;
            }
            if (table.nodes.size == INT_MAX) throw std::bad_alloc();
            visits.push({pose, label, NONE});
            return table.add(arrangement, pose);
        }

        void link(int source, int target) {
            if (target == NONE) return;
            if (edges.size == INT_MAX) throw std::bad_alloc();
            edges.push({source, std::exchange(visits[target].last_edge, int(edges.size))});
        }

        void search_backwards() {
            Vector<int> queue(table.meter, 1, WIN);
            for (int64_t head = 0; head < queue.size; head++) {
                Node node = table.nodes[queue[head]];
                Visit visit = visits[queue[head]];
                auto reach = [&](int source) {
                    if (source == NONE || table.nodes[source].distance != FAR) return;
                    table.nodes[source].distance = node.distance + 1;
                    queue.push(source);
                };
                for (int edge = visit.last_edge; edge != NONE; edge = edges[edge].previous) reach(edges[edge].source);
                table.meter.spend(1);
                if (head == 0) continue;
                int heading = visit.pose & 3, behind = pose_of(task.ahead(visit.pose >> 2, heading ^ 2), heading);
                for (int pose : {visit.pose ^ 1, visit.pose ^ 3, behind}) reach(table.find(node.arrangement, pose));
            }
        }
    };
};

}  // namespace keyturn::minigrid
