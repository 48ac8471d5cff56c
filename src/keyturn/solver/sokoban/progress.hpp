// How far a position has come along a plan, which is a list of stages: the cells that should hold blocks at each.
//
// A position scores a stage's number, less a price for each block that it lacks there, and its best stage counts. So
// blocks need not be exactly where the plan has them. With one stage, it is the number of blocks in place.
#pragma once

#include "sokoban/position.hpp"

namespace keyturn::sokoban {

using Plan = std::vector<std::vector<int>>;

class Progress {
  public:
    Progress(Meter& meter, const Grid& grid, const Plan& plan)
        : meter(meter), stages(int(plan.size())), price(stages > 1 ? PRICE : 1),
          worth(meter, int64_t(grid.size) * stages), is_planned(grid.size) {
        for (int stage = 0; stage < stages; stage++) {
            without_blocks.push_back(stage + price * (int(plan[0].size()) - int(plan[stage].size())));
            for (int cell : plan[stage]) worth[cell * stages + stage] = uint8_t(price), is_planned[cell] = true;
        }
    }

    // It is never negative, as the first stage's score is not.
    int measure(const std::vector<int>& blocks) {
        scores = without_blocks;
        for (int cell : blocks)
            for (int stage = 0, count = stages * is_planned[cell]; stage < count; stage++)
                scores[stage] += worth_of(cell)[stage];
        meter.spend(blocks.size() * stages / 128);
        int best = *std::max_element(scores.begin(), scores.end());
        contenders.clear();
        for (int stage = 0; stage < stages; stage++)
            if (scores[stage] > best - 2 * price) contenders.push_back(stage);
        return best;
    }

    // Take a block out of the position last measured, so that `with` can put it on one cell after another.
    void lift(int block) {
        lifted = block;
        without = 0;
        for (int stage : contenders) without = std::max(without, scores[stage] - worth_of(block)[stage]);
    }
    int with(int cell) const {
        int best = without;
        if (is_planned[cell])
            for (int stage : contenders)
                best = std::max(best, scores[stage] - worth_of(lifted)[stage] + worth_of(cell)[stage]);
        return best;
    }

  private:
    static constexpr int PRICE = 4;  // how many stages ahead a block may be placed and still count
    Meter& meter;
    const int stages, price;
    Vector<uint8_t> worth;  // of a block on each cell, at each stage
    std::vector<char> is_planned;
    std::vector<int> without_blocks, scores;
    std::vector<int> contenders;  // the stages that one move could make the best
    int lifted = 0, without = 0;

    const uint8_t* worth_of(int cell) const { return &worth[cell * stages]; }
};

}  // namespace keyturn::sokoban
