// A pattern database for blocks that hold plates and fill holes: distances to a win, if a block is only known by room.
//
// The abstraction keeps the walker's cell, all variables, and each block that lies on a plate or hole. Of any
// other block it keeps the zone, which is about a room, or nothing once the block can reach no such cell. A block in a
// zone obstructs nothing, and may be pushed from any of its cells. Every true move is thus an abstract one, so the
// distances are admissible, and a state without one is a dead end. To keep the abstract states few, the walker gets a
// gain as soon as no guard parts it from that gain, which never hurts.
#pragma once

#include "general/model.hpp"
#include "search/state_table.hpp"

namespace keyturn::general {

class BlockZones {
  public:
    explicit BlockZones(Model& model) : model(model), stage(applies(model) ? Stage::UNBEGUN : Stage::GIVEN_UP) {}

    // List more of the abstract states that the start leads to, for about as long as that many floods of a small level
    // take. Returns true once: when all are listed.
    bool advance(int64_t floods) {
        if (stage == Stage::READY || stage == Stage::GIVEN_UP) return false;
        try {
            if (std::exchange(stage, Stage::LISTING) == Stage::UNBEGUN) begin();
            if (complete(floods * VERTICES_PER_FLOOD)) stage = Stage::READY;
        } catch (const std::bad_alloc&) {
            give_up();
        }
        return is_ready();
    }
    bool is_ready() const { return stage == Stage::READY; }

    // In moves: FAR at a dead end, and 0 if nothing is known.
    int estimate(const Word* state) {
        if (!is_ready() || rules.is_won(state)) return 0;
        try {
            int vertex = vertex_of(state);
            discover(vertex);
            if (unexplored.size) complete(INT64_MAX);
            return distances[vertex] == LOST ? FAR : distances[vertex];
        } catch (const std::bad_alloc&) {
            give_up();
            return 0;
        }
    }

    // Whether a route from the start may enter a node. It must be ready.
    bool can_enter(int node) const { return entered[node]; }

  private:
    enum class Stage { UNBEGUN, LISTING, READY, GIVEN_UP };
    static constexpr int MOST_NODES = 4096;
    static constexpr int64_t MOST_VERTICES = 1 << 22;  // at 6 bytes each
    static constexpr int VERTICES_PER_FLOOD = 128;
    static constexpr uint16_t UNSEEN = 0, LOST = UINT16_MAX;  // a vertex is also LOST until its distance is known
    struct Steps {                                            // of one node
        int16_t to[DIRECTIONS], from[DIRECTIONS];             // by a step that runs no code, or NONE
        int crosses[DIRECTIONS];  // the zone that a block would leave for another if this step pushed it, or 0
        bool has_code;            // some link is not in `to`, or crosses
    };
    struct Arc {
        int source, previous;  // the arc before it into the same vertex; 0 is none
    };
    Model& model;
    Meter& meter = model.meter;
    MoveLoop& rules = model.rules();
    const Cells& cells = rules.cells;
    const RegionGraph& graph = model.graph();
    const int nodes = graph.size();
    Stage stage;
    Vector<int> zones{
        meter};  // what a block on each node becomes: the same cell, NONE, or a zone, numbered from -2 down
    Vector<Steps> steps{meter};
    Vector<Word> gifts{meter};  // for each node, the gains that come with it
    Vector<uint8_t> entered{meter};
    std::optional<ScopedTable> layouts;  // abstract states without the walker; a vertex is `layout * nodes + node`
    Vector<uint16_t> distances{meter};   // for each vertex
    Vector<int> last_arcs{meter};
    Vector<Arc> arcs{meter};  // those that run code
    Vector<int> unexplored{meter};
    Scoped<Buckets> open{meter};
    State present, next, key;
    std::vector<std::pair<int, int>> blocks;

    // A block that stops a slide helps by obstructing. A clock or targets would multiply the abstract states.
    static bool applies(Model& model) {
        auto slides = [](const Tile& tile) {
            return tile.is_slippery || std::count(tile.onward.begin(), tile.onward.end(), NONE) < DIRECTIONS;
        };
        const Task& task = model.task;
        return model.tuning.heuristics && !task.blocks.empty() && task.each_move.empty() && !task.needs_targets &&
               std::none_of(task.tiles.begin(), task.tiles.end(), slides) && model.graph().size() <= MOST_NODES;
    }

    void begin() {
        find_zones();
        list_steps();
        list_gifts();
        entered.open(&meter.arena, nodes);
        layouts.emplace(meter, rules.words);
        arcs.push({});
        discover(vertex_of(rules.start().data()));
    }

    void give_up() {
        stage = Stage::GIVEN_UP;
        layouts.reset();
        distances.close(), last_arcs.close(), arcs.close(), unexplored.close();
    }

    int& zone_at(int cell) { return zones[graph.node_of[cell]]; }

    void find_zones() {
        constexpr int UNASSIGNED = INT_MIN;
        Vector<int> live(meter), queue(meter);
        std::fill_n(zones.extend(nodes), nodes, NONE);
        for (const RegionGraph::Node& node : graph.nodes) {
            bool matters = cells.tile(node.cell).swallow_bit != NONE;
            for (size_t plate = 0; plate < rules.task.plates.size(); plate++)
                matters |= rules.is_plate(int(plate), node.cell);
            if (matters) live.push(zone_at(node.cell) = node.cell);
            meter.spend(1);
        }
        auto each_neighbour = [&](int cell, auto visit) {
            for (int direction = 0; direction < DIRECTIONS; direction++)
                if (int other = cells.beside(cell, direction); other != NONE) visit(other, direction);
        };
        for (int64_t index = 0; index < live.size; index++)
            each_neighbour(live[index], [&](int from, int back) {
                if (zone_at(from) != NONE || cells.beyond_block(from, back ^ 1) == NONE) return;
                if (cells.beside(from, back) == NONE) return;  // no room for the walker
                zone_at(from) = UNASSIGNED;
                live.push(from);
            });
        // A doorway joins the first room beside it, but does not join two rooms.
        int zone = NONE;
        for (bool takes_doorways : {false, true})
            for (int seed : live) {
                if (zone_at(seed) != UNASSIGNED || (is_doorway(seed) && !takes_doorways)) continue;
                zone_at(seed) = --zone;
                for (queue.push(seed); queue.size;)
                    each_neighbour(queue.pop(), [&](int cell, int) {
                        if (zone_at(cell) != UNASSIGNED) return;
                        zone_at(cell) = zone;
                        if (takes_doorways || !is_doorway(cell)) queue.push(cell);
                    });
            }
    }

    bool is_doorway(int cell) const {
        auto is_walled = [&](int side) {
            return cells.beside(cell, side) == NONE && cells.beside(cell, side ^ 1) == NONE;
        };
        return is_walled(0) || is_walled(2) || !cells.tile(cell).enter[0].empty();
    }

    Word& gift(int node, int word) { return gifts[int64_t(node) * rules.variable_words + word]; }

    // Give each gain to all nodes that no guard parts from it, and to the guarded ones beside those.
    void list_gifts() {
        gifts.open(&meter.arena, int64_t(nodes) * rules.variable_words);
        const Properties& properties = rules.task.properties;
        Vector<int> stack(meter);
        for (int site = 0; site < nodes; site++)
            for (const Effect& effect : cells.tile(graph.nodes[site].cell).on_enter) {
                int flag = rules.bit_of(effect.scope, effect.bit, graph.nodes[site].cell);
                if (flag == NONE || !effect.width || !in_mask(properties.gains, flag) ||
                    in_mask(properties.best_at_zero, flag))
                    continue;
                for (stack.push(site); stack.size; meter.spend(1))
                    for (const Link& link : graph.links_from(stack.pop())) {
                        Word& flags = gift(link.target, flag / 64);
                        const Tile& tile = cells.tile(graph.nodes[link.target].cell);
                        if (!(flags & bit(flag % 64)) && tile.enter[0].empty() && tile.safe.empty())
                            stack.push(link.target);
                        flags |= bit(flag % 64);
                    }
            }
    }

    void list_steps() {
        std::fill_n(steps.extend(nodes), nodes, Steps{{NONE, NONE, NONE, NONE}, {NONE, NONE, NONE, NONE}, {}, false});
        for (int node = 0; node < nodes; node++)
            for (const Link& link : graph.links_from(node)) {
                int zone = zones[link.target];
                if (link.is_plain && zone < 0) {
                    steps[node].to[link.move] = int16_t(link.target);
                    steps[link.target].from[link.move] = int16_t(node);
                } else steps[node].has_code = true;
                // A push within a zone changes nothing, and to lose a block that obstructs nothing never helps.
                if (link.move >= DIRECTIONS || zone >= NONE) continue;
                int beyond = cells.beyond_block(graph.nodes[link.target].cell, link.move);
                if (beyond == NONE || zone_at(beyond) == zone || zone_at(beyond) == NONE) continue;
                steps[node].crosses[link.move] = zone;
                steps[node].has_code = true;
            }
    }

    // The state may be a true one, or have some blocks in zones.
    int vertex_of(const Word* state) {
        meter.spend(1 + rules.words);
        key.assign(state, state + rules.words);
        key[0] = 0;
        for (int word = 0; word < rules.variable_words; word++) key[1 + word] |= gift(graph.node_at(state), word);
        blocks = rules.task.blocks;
        for (int index = 0; index < rules.block_count; index++) {
            int cell = rules.block(state, index);
            blocks[index].second = cell < 0 ? cell : zone_at(cell);
        }
        std::sort(blocks.begin(), blocks.end());
        for (int index = 0; index < rules.block_count; index++)
            rules.place_block(key.data(), index, blocks[index].second);
        int layout = layouts->add(key.data());
        if (layouts->fresh) {
            if (distances.size > MOST_VERTICES || meter.arena.used > meter.arena.limit / 2) throw std::bad_alloc();
            std::fill_n(distances.extend(nodes), nodes, UNSEEN);
            std::fill_n(last_arcs.extend(nodes), nodes, 0);
        }
        return layout * nodes + graph.node_at(state);
    }

    void discover(int vertex) {
        if (distances[vertex] != UNSEEN) return;
        unexplored.push(vertex);
        distances[vertex] = LOST;
    }

    // List all that the unexplored vertices lead to, and measure the new distances. The old ones cannot change.
    bool complete(int64_t most_vertices) {
        for (; unexplored.size && most_vertices > 0; most_vertices--) {
            explore(unexplored.pop());
            if (most_vertices % 4 == 0) meter.spend(1);
        }
        if (!unexplored.size) measure();
        return !unexplored.size;
    }

    void explore(int vertex) {
        int layout = vertex / nodes, node = vertex % nodes;
        const Steps& here = steps[node];
        for (int target : here.to)
            if (target != NONE) {
                entered[target] = true;
                follow(vertex, vertex - node + target);
            }
        if (!here.has_code) return;
        present.assign(layouts->at(layout), layouts->at(layout) + rules.words);
        for (const Link& link : graph.links_from(node)) {
            bool is_step = link.move < DIRECTIONS;
            if (!is_step || here.to[link.move] == NONE) play(vertex, link, NONE);
            for (int index = 0; is_step && here.crosses[link.move] && index < rules.block_count; index++)
                if (rules.block(present.data(), index) == here.crosses[link.move] && !is_like_previous(index))
                    play(vertex, link, index);
        }
    }

    // Blocks of one name in one zone are interchangeable.
    bool is_like_previous(int index) const {
        return index && rules.task.blocks[index].first == rules.task.blocks[index - 1].first &&
               rules.block(present.data(), index) == rules.block(present.data(), index - 1);
    }

    // `pushed` is a block that is taken to lie in the way, or NONE.
    void play(int vertex, const Link& link, int pushed) {
        meter.spend(1 + rules.words / 8);
        next = present;
        next[0] = link.cell;
        if (pushed != NONE) rules.place_block(next.data(), pushed, graph.nodes[link.target].cell);
        if (!rules.play(next.data(), link.move)) return;
        entered[link.target] = true;
        if (rules.is_won(next.data())) open.push(1, vertex);
        if (cells.tile(cell_of(next.data())).wins == ALWAYS) return;  // any other win may rest on a gift
        bool is_same = !rules.has_changed;
        for (int word = 0; word < rules.variable_words; word++)
            is_same &= !(gift(graph.node_at(next.data()), word) & ~next[1 + word]);
        int target = !is_same ? vertex_of(next.data()) : vertex - vertex % nodes + graph.node_at(next.data());
        follow(vertex, target);
        arcs.push({vertex, std::exchange(last_arcs[target], int(arcs.size))});
    }

    void follow(int source, int target) {
        discover(target);
        if (distances[target] != LOST) open.push(std::min(distances[target] + 1, LOST - 1), source);
    }

    // Dijkstra's algorithm backwards, from the wins and from the vertices of earlier calls.
    void measure() {
        for (int done = 1; !open.empty(); done++) {
            int vertex = open.pop(), node = vertex % nodes;
            if (distances[vertex] < open.priority) continue;
            distances[vertex] = uint16_t(open.priority);
            uint16_t further = uint16_t(std::min<int64_t>(open.priority + 1, LOST - 1));
            auto reach = [&](int source) {
                if (distances[source] > further) open.push(distances[source] = further, source);
            };
            for (int source : steps[node].from)
                if (source != NONE) reach(vertex - node + source);
            for (int arc = last_arcs[vertex]; arc; arc = arcs[arc].previous) reach(arcs[arc].source);
            if (done % 4 == 0) meter.spend(1);
        }
        open.clear();
    }
};

}  // namespace keyturn::general
