// Dominance among events: a spending door that repays itself is opened first, and no other event is tried.
//
// Let the door lead at once to gains that no route gets without it, and which leave every stock as large as it was.
// Then the state with the door open and those gains taken can follow any route of the state before. Until that route
// opens the door, it lacks those gains, so no stock of the follower is smaller. From there on the follower dominates.
#pragma once

#include "general/settling.hpp"

namespace keyturn::general {

class Repayments {
  public:
    explicit Repayments(Model& model) : model(model), easy_calls(model.tuning.first_round / EASY_DIVISOR) {}

    // Cut the events of a settled state down to one, if that dominates the others.
    void prune(const State& state, Vector<const Link*>& events) {
        if (easy_calls-- == 0 && applies()) {
            settler.emplace(model, true);
            has_failed.open(&model.meter.arena, model.graph().size());
        }
        if (!settler || events.size < 2) return;
        for (const Link* event : events) {
            // What lies behind a door seldom changes, so one that fails is not tried again.
            if (has_failed[event->target] || (has_failed[event->target] = !repays(state, *event))) continue;
            events.clear();
            return events.push(event);
        }
    }

  private:
    static constexpr int EASY_DIVISOR = 128;  // of `first_round`: a search that ends so soon would only be slowed
    Model& model;
    MoveLoop& rules = model.rules();
    const Properties& properties = model.task.properties;
    int64_t easy_calls;
    std::optional<Settler> settler;
    Vector<uint8_t> has_failed{model.meter};  // for each node
    Vector<int> starts{model.meter};          // for each flag: 1 + where in `without` its entry starts, or 0
    Vector<Word> without{model.meter};        // all flags that can be set while one is not
    State opened, settled;

    // A latch then hurts only by what it takes from a stock, and the walker can return from behind it.
    bool applies() const {
        for (int word = 0; word < rules.variable_words; word++)
            if (properties.latches[word] & ~properties.deferrable[word]) return false;
        return properties.is_retraceable && Settler::should_roam(model);
    }

    bool repays(const State& state, const Link& event) {
        opened = state;
        settler->play(opened, event);
        int latch = latch_between(rules, state.data(), opened.data());
        if (latch == NONE) return false;
        settled = opened;
        settler->settle(settled);
        const Word* elsewhere = flags_without(latch);
        for (int word = 1; word <= rules.variable_words; word++)
            opened[word] |= settled[word] & ~elsewhere[word] & properties.gains[word - 1];
        return std::all_of(model.task.invariants.begin(), model.task.invariants.end(), [&](int invariant) {
            return rules.stock(invariant, opened.data()) >= rules.stock(invariant, state.data());
        });
    }

    const Word* flags_without(int latch) {
        if (!starts.size) starts.open(&model.meter.arena, model.task.bits);
        if (!starts[latch]) {
            Relaxation& relaxation = model.relaxation();
            relaxation.frozen = latch;
            relaxation.run(rules.start().data(), true);
            relaxation.frozen = NONE;
            std::copy_n(relaxation.high.data(), rules.words, without.extend(rules.words));
            starts[latch] = 1 + int(without.size - rules.words);
        }
        return &without[starts[latch] - 1];
    }
};

}  // namespace keyturn::general
