// A cheapest tour, by branch and cut.
//
// The linear program has a column for each leg and loop. Each stop is entered once and left once, perhaps by its loop.
// Every other row bounds the sum of the columns inside a set of stops, which is the size of the set less the number of
// times that the tour leaves it. As a cut, such a row rules out a subtour. As a branch, it makes that number whole. On
// a grid most legs have an equal in their place, so a branch on a room tells far more than one on a leg.
//
// The search is depth-first, below a ceiling on the cost that rises until a tour is found. A low ceiling removes most
// columns, and each one that fails is a lower bound.
#pragma once

#include <memory>

#include "general/tours/support_graph.hpp"

namespace keyturn::general {

class BranchAndCut {
  public:
    int64_t lower = 0;      // no tour is cheaper
    std::vector<int> tour;  // the cheapest found, without stop 0

    BranchAndCut(Meter& meter, const TourProblem& problem) : meter(meter), problem(problem) {
        for (int cost : problem.costs) dearest = std::max(dearest, cost < FAR ? int64_t(cost) * count : 0);
    }

    // Search for about that many arithmetic operations, among the tours that cost less than `wanted`. Returns whether
    // it has ended, with `lower` at the cost of `tour` or past those tours, unless rounding errors have stopped it.
    bool advance(int64_t operations, int64_t wanted) {
        upper = std::min({upper, wanted, dearest + 1});
        allowance += operations;
        if (!root) begin();
        for (; !has_failed && lower < upper; meter.expansions++) {
            if (allowance <= 0) return false;
            ceiling = std::min(ceiling, rounded_down(upper - 1));
            if (stack.empty()) raise_ceiling();
            else explore_last();
        }
        return true;
    }

  private:
    using Program = std::unique_ptr<LinearProgram>;
    static constexpr double NOTICEABLE = 1e-3;
    static constexpr int MOST_PIVOTS = 50'000;  // in a row; far more than it takes, unless the method cycles
    static constexpr int MOST_ROUNDS = 1000;    // of cuts at one node, likewise
    // The rest decide only how soon the search ends.
    static constexpr size_t TRIALS = 8;      // branches that are tried at a node,
    static constexpr int TRIAL_PIVOTS = 50;  // each side for so long
    static constexpr int GAP_DIVISOR = 3;    // a ceiling is past the last by this part of what ceilings have gained
    static constexpr int MOAT_DIVISOR = 4;   // an untried set is expected to gain this part of its distance to the rest
    static constexpr int REMEMBERED_TRIALS = 4;
    struct Known {
        Stops set;
        double gain;  // what a branch on it is expected to add to the bound, for each unit of its fraction
        int trials;
    };
    struct Branch {
        int known;
        double inside, promise;
    };
    Meter& meter;
    const TourProblem& problem;
    const int count = problem.count, parity = problem.parity();
    int64_t dearest = 0;  // no tour costs more
    int64_t upper = FAR, ceiling = NONE, first_lower = 0, allowance = 0;
    bool has_failed = false;
    Program root;
    std::vector<Program> stack;
    Vector<Known> known{meter};  // sets to branch on

    int64_t rounded_up(int64_t cost) const { return cost + (parity != NONE && (cost & 1) != parity); }
    int64_t rounded_down(int64_t cost) const { return cost - (rounded_up(cost) - cost); }
    static double fraction(double sum) { return std::abs(sum - std::round(sum)); }
    Program copy(LinearProgram& program) { return std::make_unique<LinearProgram>(program, double(ceiling)); }

    // With symmetric costs, one column serves both ways between two stops.
    void begin() {
        bool is_symmetric = problem.is_symmetric();
        root = std::make_unique<LinearProgram>(meter);
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++)
                if (problem.cost(from, to) < FAR && !(is_symmetric && to && to < from))
                    root->add_column(problem.cost(from, to), leg_between(from, to));
        for (int stop = 0; stop < count; stop++)
            if (is_symmetric && stop) {
                root->add_row(2, 2, false, [&](int leg) { return (start_of(leg) == stop) + (end_of(leg) == stop); });
            } else {
                root->add_row(1, 1, false, [&](int leg) { return start_of(leg) == stop; });
                root->add_row(1, 1, false, [&](int leg) { return end_of(leg) == stop; });
            }
        for (const TourProblem::Group& group : problem.groups) {
            int skipped = int(group.members.count()) - group.need;
            auto is_loop = [&](int leg) { return start_of(leg) == end_of(leg) && group.members[end_of(leg)]; };
            root->add_row(skipped, skipped, false, is_loop);
        }
        ceiling = upper - 1;
        if (tighten(root)) first_lower = lower = rounded_up(int64_t(std::ceil(root->bound())));
        else if (!has_failed) lower = upper;
        ceiling = NONE;
    }

    void raise_ceiling() {
        lower = std::max(lower, rounded_up(ceiling + 1));
        if (lower >= upper) return;
        ceiling = rounded_down(std::min(lower + (lower - first_lower) / GAP_DIVISOR, upper - 1));
        stack.push_back(copy(*root));
    }

    // Solve, and add cuts while there are any. Returns whether a tour under the ceiling may be left.
    bool tighten(Program& program) {
        int rounds = 0;
        do {
            has_failed |= ++rounds > MOST_ROUNDS || !program->solve(double(ceiling), MOST_PIVOTS);
            allowance -= std::exchange(program->operations, 0);
            if (has_failed || program->bound() > ceiling) return false;
            program = copy(*program);
        } while (add_cuts(*program));
        return true;
    }

    // A tour crosses twice between stop 0 and any stop that it visits. Returns whether the solution did not.
    bool add_cuts(LinearProgram& program) {
        SupportGraph support(meter, problem, program);
        Stops covered;
        for (int stop = 1; stop < count; stop++) {
            Stops set = covered[stop] ? Stops() : support.cut_off(stop, 2 * (1 - support.skipped(stop)) - NOTICEABLE);
            if (set.none()) continue;
            int surest = stop;  // the set is left at least once, unless this stop is skipped
            for (int other = 1; other < count; other++)
                if (set[other] && support.skipped(other) < support.skipped(surest)) surest = other;
            bound_inside(program, set, 0, int(set.count()) - 1, true, problem.must_enter(set) ? NONE : surest);
            covered |= set;
            remember(set);
        }
        return covered.any();
    }

    // Bound the sum inside a set, less the loop of `exempt`. Without that, the other stops give the same row.
    void bound_inside(LinearProgram& program, Stops set, int low, int high, bool is_cut, int exempt = NONE) {
        if (int more = count - 2 * int(set.count()); more < 0 && exempt == NONE) set.flip(), low += more, high += more;
        program.add_row(low, high, is_cut, [&](int leg) {
            return set[start_of(leg)] && set[end_of(leg)] && leg != leg_between(exempt, exempt);
        });
    }

    void remember(const Stops& set) {
        meter.spend(1 + known.size / 32);
        if (std::any_of(known.begin(), known.end(), [&](const Known& each) { return each.set == set; })) return;
        int moat = FAR;
        for (int from = 0; from < count; from++)
            for (int to = 0; set[from] && to < count; to++)
                if (!set[to]) moat = std::min(moat, problem.cost(from, to));
        known.push({set, double(moat) / MOAT_DIVISOR, 0});
    }

    void explore_last() {
        Program program = std::move(stack.back());
        stack.pop_back();
        if (!tighten(program)) return;
        SupportGraph support(meter, problem, *program);
        std::vector<Branch> branches = list_branches(support);
        if (branches.empty()) accept(support.cycle(), program->bound());
        else split(*program, branches);
    }

    // The most promising of the sets whose sums are not whole. There are none only if all legs and loops are whole.
    std::vector<Branch> list_branches(SupportGraph& support) {
        support.each_cluster([&](const Stops& set) {
            if (fraction(support.inside(set)) > NOTICEABLE) remember(set);
        });
        std::vector<Branch> branches;
        for (int index = 0; index < known.size; index++)
            if (double sum = support.inside(known[index].set); fraction(sum) > NOTICEABLE)
                branches.push_back({index, sum, known[index].gain * fraction(sum)});
        auto is_better = [](const Branch& one, const Branch& other) { return one.promise > other.promise; };
        std::stable_sort(branches.begin(), branches.end(), is_better);
        branches.resize(std::min(branches.size(), TRIALS));
        allowance -= 2 * count * known.size;
        return branches;
    }

    // Strong branching: take the branch that raises the bounds of its two sides most, or the first that closes one.
    void split(LinearProgram& program, const std::vector<Branch>& branches) {
        Program cheaper, dearer;
        double bound = program.bound(), most = 0;
        for (const Branch& branch : branches) {
            Known& tried = known[branch.known];
            Program sides[2] = {copy(program), copy(program)};
            bound_inside(*sides[0], tried.set, 0, int(branch.inside), false);
            bound_inside(*sides[1], tried.set, int(branch.inside) + 1, int(tried.set.count()), false);
            double gains[2];
            for (int side : {0, 1}) {
                sides[side]->solve(double(ceiling), TRIAL_PIVOTS);
                gains[side] = std::clamp(sides[side]->bound() - bound, NOTICEABLE, ceiling + 1 - bound);
                allowance -= std::exchange(sides[side]->operations, 0);
            }
            double gain = std::sqrt(gains[0] * gains[1]);
            tried.gain += (gain / fraction(branch.inside) - tried.gain) / std::min(++tried.trials, REMEMBERED_TRIALS);
            if (gain <= most) continue;
            most = gain;
            int first = gains[1] <= gains[0];
            cheaper = std::move(sides[first]), dearer = std::move(sides[1 - first]);
            if (bound + gains[1 - first] > ceiling + NOTICEABLE) break;
        }
        stack.push_back(std::move(dearer));
        stack.push_back(std::move(cheaper));
    }

    // The solution may mix the two directions of a cycle, and then one of them is no dearer. The node is done only if
    // no cheaper tour can be in it, so it is not if rounding errors have left its bound short of that.
    void accept(std::vector<int> stops, double bound) {
        for (int turns = 0; turns < 2; turns++, std::reverse(stops.begin(), stops.end())) {
            int64_t cost = 0;
            int at = 0;
            for (int stop : stops) cost += problem.cost(std::exchange(at, stop), stop);
            if (cost += problem.cost(at, 0); cost < upper) tour = stops, upper = cost;
        }
        has_failed |= bound <= upper - 1;
    }
};

}  // namespace keyturn::general
