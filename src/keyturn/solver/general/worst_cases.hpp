// Where a soft-lock may be, by abstract interpretation: the worst state in which the walker can stand on each node.
//
// States that differ only in monotone flags are merged into a best and a worst. The best decides which moves may be
// made; the worst has only what every way there must have gained. Any true state dominates the worst, so if that can be
// won, so can they all. Thirty coins that can be taken in any order thus make one abstract state, not 2^30.
#pragma once

#include "general/dead_ends.hpp"

namespace keyturn::general {

class WorstCases {
  public:
    // With blocks, a forced move could push where a true one cannot. Without monotone flags, nothing would be merged.
    static bool applies(Model& model) {
        const std::vector<Word>& monotone = model.task.properties.monotone;
        bool has_flags =
            !model.task.bits || std::any_of(monotone.begin(), monotone.end(), [](Word word) { return word != 0; });
        return model.tuning.worst_cases && model.task.blocks.empty() && has_flags;
    }

    WorstCases(Model& model, DeadEnds& dead_ends)
        : model(model), meter(model.meter), rules(model.rules()), graph(model.graph()),
          properties(model.task.properties), dead_ends(dead_ends), keys(meter, rules.words), joined(meter),
          least_counts(meter), queue(meter), is_queued(meter) {
        for (const Family& family : properties.families)
            if (is_monotone(family.bit) && !in_mask(properties.best_at_zero, family.bit)) families.push_back(family);
    }

    // Set a 1 for each node on which some true state may be a dead end. Returns false if there are too many abstract
    // states.
    bool find_risks(Vector<uint8_t>& is_risky) {
        Case start{rules.start(), rules.start(), std::vector<int>(families.size())};
        join(start);
        for (int64_t next = 0; next < queue.size; next++) {
            if (keys.count > MOST_CASES + CASES_PER_NODE * graph.size() ||
                next > VISITS_PER_CASE * keys.count + MOST_CASES)
                return false;
            is_queued[queue[next]] = false;
            expand(queue[next]);
        }
        for (int index = 0; index < keys.count; index++) {
            load(index, present);
            uint8_t& risk = is_risky[graph.node_at(present.worst.data())];
            risk = risk || !(can_be_won(present.worst) || (add_lost_members(present) && can_be_won(present.worst)));
        }
        return true;
    }

  private:
    // An abstraction that merges little is no quicker than the true states. It is given up past MOST_CASES more than
    // CASES_PER_NODE for each node, or past MOST_CASES more expansions than VISITS_PER_CASE for each case.
    static constexpr int64_t MOST_CASES = 200'000, CASES_PER_NODE = 4, VISITS_PER_CASE = 16;
    static constexpr int64_t MOST_EXPANSIONS = 100'000;  // to show that one worst case wins; else it counts as a risk
    struct Case {
        State worst, best;
        std::vector<int> least_counts;  // for each family, a count that every true state has at least
    };
    Model& model;
    Meter& meter;
    MoveLoop& rules;
    const RegionGraph& graph;
    const Properties& properties;
    DeadEnds& dead_ends;
    std::vector<Family> families;
    ScopedTable keys;     // a node's cell, and the variables less the monotone flags
    Vector<Word> joined;  // for each key: the worst state, then the best
    Vector<int> least_counts, queue;
    Vector<uint8_t> is_queued;
    Case present, next;
    State scratch;

    bool is_monotone(int flag) const { return in_mask(properties.monotone, flag); }
    Word worse(int word, Word one, Word other) const {
        return (one & other) | ((one | other) & properties.best_at_zero[word - 1]);
    }
    Word better(int word, Word one, Word other) const { return one ^ other ^ worse(word, one, other); }
    bool can_be_won(const State& state) {
        return dead_ends.decide(dead_ends.add(state.data(), true), MOST_EXPANSIONS) == Outlook::WINS;
    }

    void load(int index, Case& into) {
        const Word* words = &joined[2 * int64_t(index) * rules.words];
        into.worst.assign(words, words + rules.words);
        into.best.assign(words + rules.words, words + 2 * rules.words);
        into.least_counts.assign(least_counts.data + index * families.size(),
                                 least_counts.data + (index + 1) * families.size());
    }

    void join(Case& arriving) {
        arriving.worst[0] = arriving.best[0] = graph.nodes[graph.node_at(arriving.best.data())].cell;
        scratch = arriving.best;
        for (int word = 1; word < rules.words; word++) scratch[word] &= ~properties.monotone[word - 1];
        int index = keys.add(scratch.data());
        bool has_changed = keys.fresh;
        if (keys.fresh) {
            std::copy(arriving.worst.begin(), arriving.worst.end(), joined.extend(rules.words));
            std::copy(arriving.best.begin(), arriving.best.end(), joined.extend(rules.words));
            std::copy(arriving.least_counts.begin(), arriving.least_counts.end(), least_counts.extend(families.size()));
            is_queued.push(false);
        }
        auto update = [&](auto& stored, auto value) { has_changed |= std::exchange(stored, value) != value; };
        Word *worst = &joined[2 * int64_t(index) * rules.words], *best = worst + rules.words;
        for (int word = 1; word < rules.words; word++) {
            update(worst[word], worse(word, worst[word], arriving.worst[word]));
            update(best[word], better(word, best[word], arriving.best[word]));
        }
        for (size_t family = 0; family < families.size(); family++)
            update(least_counts[index * families.size() + family],
                   std::min(least_counts[index * families.size() + family], arriving.least_counts[family]));
        if (has_changed && !std::exchange(is_queued[index], true)) queue.push(index);
    }

    // Both states take the same path, since what stops a slide is never monotone.
    void expand(int index) {
        load(index, present);
        meter.expansions++;
        if (rules.is_won(present.worst.data())) return;
        for (const Link& link : graph.links_from(graph.node_at(present.best.data()))) {
            meter.spend(2 + rules.words / 2);
            next = present;
            next.worst[0] = next.best[0] = link.cell;
            scratch = next.best;
            if (!rules.play(scratch.data(), link.move)) continue;
            if (link.move < DIRECTIONS && !link.is_plain) assume_open(link);
            next.best = scratch;
            rules.play<true>(next.worst.data(), link.move);
            for (int word = 1; word < rules.words; word++) {  // a toggle swaps the worse and the better
                Word one = next.worst[word], other = next.best[word];
                next.worst[word] = worse(word, one, other);
                next.best[word] = better(word, one, other);
            }
            for (size_t each = 0; each < families.size(); each++)
                next.least_counts[each] = std::max(
                    next.least_counts[each], count_flags(next.worst.data(), families[each].bit, families[each].length));
            join(next);
        }
    }

    // A state that makes a step satisfies its guards, so the worst state gets every flag that those need.
    void assume_open(const Link& link) {
        int there = rules.cells.beside(link.cell, link.move);
        for (int program : rules.cells.tile(link.cell).leave[link.move]) assume(program, link.cell);
        for (int program : rules.cells.tile(there).enter[link.move]) assume(program, there);
        for (int program : rules.cells.tile(there).safe) assume(program, there);
    }

    void assume(int program, int cell) {
        for (const Instruction& each : rules.task.programs[program]) {
            int first = each.op == READ    ? rules.bit_of(each.c, int(each.a), cell)
                        : each.op == COUNT ? int(each.a)
                                           : NONE;
            if (first != NONE && is_monotone(first)) assume_flags(program, cell, first, each.op == READ ? 1 : each.b);
        }
    }

    // Change the best state's flags to the worst's one by one, until the guard fails. It reads only their number.
    void assume_flags(int program, int cell, int first, int length) {
        State reduced = next.best;
        bool is_first = true;
        for (int flag = first; flag < first + length; flag++) {
            if (has(reduced.data(), flag) == has(next.worst.data(), flag)) continue;
            set_field(reduced.data(), flag, 1, !has(reduced.data(), flag));
            meter.spend(1);
            if (rules.value(program, reduced.data(), cell)) {
                is_first = false;
                continue;
            }
            for (int member = first; member < first + length && is_first; member++)  // the guard needs them all
                set_field(next.worst.data(), member, 1, has(next.best.data(), member));
            for (size_t each = 0; each < families.size(); each++)
                if (families[each].bit == first)
                    next.least_counts[each] =
                        std::max(next.least_counts[each], count_flags(reduced.data(), first, length) + 1);
            return;
        }
    }

    // Members that can never be entered again differ only in number. If the others cannot make up the least count,
    // set as many of them in the worst state. Returns whether any was.
    bool add_lost_members(Case& known) {
        if (families.empty()) return false;
        Relaxation& relaxation = model.relaxation();
        relaxation.run(known.best.data(), true);
        scratch.assign(rules.words, 0);
        for (int node = 0; node < graph.size(); node++, meter.spend(1)) {
            int cell = graph.nodes[node].cell;
            auto note = [&](const std::vector<Effect>& effects) {
                for (const Effect& effect : effects)
                    if (effect.scope == CELL) set_field(scratch.data(), rules.bit_of(CELL, effect.bit, cell), 1, 1);
            };
            if (relaxation.can_enter(node)) note(rules.cells.tile(cell).on_enter);
            for (const Action& action : rules.cells.tile(cell).actions) note(action.effects);
        }
        bool has_added = false;
        for (size_t each = 0; each < families.size(); each++) {
            int first = families[each].bit, end = first + families[each].length, owed = known.least_counts[each];
            for (int flag = first; flag < end; flag++)
                owed -= has((has(scratch.data(), flag) ? known.best : known.worst).data(), flag);
            for (int flag = first; flag < end && owed > 0; flag++)
                if (!has(scratch.data(), flag) && !has(known.worst.data(), flag)) {
                    set_field(known.worst.data(), flag, 1, 1);
                    owed--;
                    has_added = true;
                }
        }
        return has_added;
    }
};

}  // namespace keyturn::general
