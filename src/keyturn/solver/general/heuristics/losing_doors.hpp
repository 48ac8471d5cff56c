// A pattern database for soft-locks where steps can be retraced: the shortest walk from door to door that loses.
//
// Whether a state can be won then depends only on its latches, such as the spending doors that are open. The
// abstraction keeps those and the walker's node, and has every gain that can be reached for free. Every true route
// that loses opens its latches in an order that the abstraction allows, and walks no less between them.
#pragma once

#include "general/settling.hpp"
#include "search/state_table.hpp"

namespace keyturn::general {

class LosingDoors {
  public:
    // `applies` says whether RetraceableProof does.
    LosingDoors(Model& model, bool applies) : model(model), stage(applies ? Stage::UNBEGUN : Stage::GIVEN_UP) {}

    // List that many more sets of latches. Returns true once: when all are listed.
    bool advance(int64_t count) {
        if (stage == Stage::READY || stage == Stage::GIVEN_UP) return false;
        if (std::exchange(stage, Stage::LISTING) == Stage::UNBEGUN) begin();
        for (; count > 0 && sets.size < keys->count; count--)
            if (meter.arena.used > meter.arena.limit / 2 || !expand(int(sets.size))) {
                stage = Stage::GIVEN_UP;
                keys.reset();
                settled.close(), sets.close(), openings.close(), distances.close();
                return false;
            }
        if (sets.size < keys->count) return false;
        measure();
        stage = Stage::READY;
        return true;
    }
    bool is_ready() const { return stage == Stage::READY; }

    // In moves: 0 exactly at a dead end, and FAR if none can be reached. It must be ready.
    int estimate(const Word* state) {
        int index = keys->find(key_of(state));
        return index == NONE ? FAR : moves_to_lose(sets[index], graph.node_at(state));  // unlisted sets follow a win
    }

  private:
    enum class Stage { UNBEGUN, LISTING, READY, GIVEN_UP };
    static constexpr int64_t MOST_DISTANCES = 1 << 22;
    struct Set {
        int first, last;  // its openings
        bool wins;
    };
    struct Opening {
        int door;   // a row of `distances`
        int value;  // the set that it leads to; once measured, the moves from the door to a dead end
    };
    Model& model;
    Meter& meter = model.meter;
    MoveLoop& rules = model.rules();
    const RegionGraph& graph = model.graph();
    Stage stage;
    std::optional<Settler> settler;
    std::optional<ScopedTable> keys;  // states without the walker and gains, in breadth-first order
    Vector<Word> settled{meter};      // for each, a state that settles to the best of them
    Vector<Set> sets{meter};
    Vector<Opening> openings{meter};
    Vector<int> door_of{meter}, door_nodes{meter};
    Vector<int> distances{meter};  // to each door, from each vertex
    State key, parent, child;

    void begin() {
        settler.emplace(model, true);
        keys.emplace(meter, rules.variable_words);
        std::fill_n(door_of.extend(graph.size()), graph.size(), NONE);
        add(rules.start());
    }

    const Word* key_of(const Word* state) {
        key.resize(rules.variable_words);
        for (int word = 0; word < rules.variable_words; word++)
            key[word] = state[1 + word] & ~model.task.properties.gains[word];
        return key.data();
    }

    int add(const State& state) {
        int index = keys->add(key_of(state.data()));
        if (keys->fresh) std::copy(state.begin(), state.end(), settled.extend(rules.words));
        return index;
    }

    // Returns false if some event does more than set one latch, or there are too many doors.
    bool expand(int index) {
        parent.assign(&settled[int64_t(index) * rules.words], &settled[int64_t(index) * rules.words] + rules.words);
        settler->settle(parent);
        int first = int(openings.size);
        for (const Link* event : settler->events) {
            child = parent;
            settler->play(child, *event);
            if (latch_between(rules, parent.data(), child.data()) == NONE || distances.size > MOST_DISTANCES)
                return false;
            openings.push({door_at(graph.node_at(child.data())), add(child)});
        }
        sets.push({first, int(openings.size), settler->has_won});
        meter.expansions++;
        return true;
    }

    int door_at(int node) {
        if (door_of[node] == NONE) {
            door_of[node] = int(door_nodes.size);
            door_nodes.push(node);
            int* row = distances.extend(model.walks().size);
            std::fill_n(row, model.walks().size, FAR);
            row[node] = 0;
            model.walks().measure(row);
        }
        return door_of[node];
    }

    // Each opening leads to a later set. Those that cannot lead to a dead end are dropped.
    void measure() {
        for (int64_t index = sets.size - 1; index >= 0; index--, meter.spend(8)) {
            Set& set = sets[index];
            int kept = set.first;
            for (int each = set.first; each < set.last; each++) {
                auto [door, next] = openings[each];
                set.wins |= sets[next].wins;
                if (int moves = moves_to_lose(sets[next], door_nodes[door]); moves < FAR)
                    openings[kept++] = {door, moves};
            }
            set.last = kept;
        }
    }

    int moves_to_lose(Set set, int node) const {
        if (!set.wins) return 0;
        int least = FAR, vertices = model.walks().size;
        for (int each = set.first; each < set.last; each++)
            least =
                std::min(least, std::max(distances[openings[each].door * vertices + node], 1) + openings[each].value);
        return least;
    }
};

}  // namespace keyturn::general
