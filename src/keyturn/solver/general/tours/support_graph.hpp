// A fractional tour, as the undirected graph of the legs that it uses.
#pragma once

#include "general/tours/linear_program.hpp"
#include "general/tours/tour_problem.hpp"

namespace keyturn::general {

class SupportGraph {
  public:
    // The columns are named by their legs.
    SupportGraph(Meter& meter, const TourProblem& problem, const LinearProgram& program)
        : meter(meter), problem(problem), count(problem.count), usage(meter, count * count), neighbours(count) {
        for (int column = 0; column < program.columns; column++) {
            const LinearProgram::Variable& leg = program.variables[column];
            int from = start_of(leg.name), to = end_of(leg.name);
            if (leg.value < LinearProgram::TOLERANCE) continue;
            if (from != to && used(from, to) == 0) neighbours[from].push_back(to), neighbours[to].push_back(from);
            used(to, from) = used(from, to) += leg.value;
        }
    }

    double skipped(int stop) { return used(stop, stop); }

    // The sum of the legs and loops inside a set.
    double inside(const Stops& set) {
        double sum = 0;
        for (int stop = 0; stop < count; stop++) {
            if (!set[stop]) continue;
            sum += skipped(stop);
            for (int other : neighbours[stop]) sum += other < stop && set[other] ? used(stop, other) : 0;
        }
        meter.spend(1 + count / 32);
        return sum;
    }

    // The stop's side of a minimum cut from stop 0, by augmenting paths; or no stops if that is at least `wanted`.
    Stops cut_off(int stop, double wanted) {
        std::vector<int> queue, parents(count);
        Stops side;
        for (; wanted > 0; meter.spend(1 + count / 4)) {
            side.reset().set(stop);
            queue.assign(1, stop);
            for (size_t index = 0; index < queue.size() && !side[0]; index++)
                for (int next : neighbours[queue[index]])
                    if (!side[next] && used(queue[index], next) > LinearProgram::TOLERANCE) {
                        side.set(next);
                        parents[next] = queue[index];
                        queue.push_back(next);
                    }
            if (!side[0]) break;
            double flow = wanted;
            for (int at = 0; at != stop; at = parents[at]) flow = std::min(flow, used(parents[at], at));
            for (int at = 0; at != stop; at = parents[at]) used(parents[at], at) -= flow, used(at, parents[at]) += flow;
            wanted -= flow;
        }
        for (int one = 0; one < count; one++)  // take the flow out again
            for (int other : neighbours[one])
                used(one, other) = used(other, one) = (used(one, other) + used(other, one)) / 2;
        return wanted > 0 ? side : Stops();
    }

    // Calls `visit` with each stop, each pair with a leg, and each cluster that arises as the legs are joined from the
    // shortest up. The larger clusters are about rooms and wings.
    template <class Visit>
    void each_cluster(Visit visit) {
        std::vector<Stops> clusters(count);
        std::vector<std::pair<int, int>> legs;
        for (int stop = 0; stop < count; stop++) {
            visit(clusters[stop].set(stop));
            for (int other : neighbours[stop]) {
                if (other > stop) continue;
                visit(clusters[stop] | clusters[other]);
                int length = std::min(problem.cost(stop, other), problem.cost(other, stop));
                if (other) legs.push_back({length, leg_between(stop, other)});
            }
        }
        std::sort(legs.begin(), legs.end());
        for (auto [length, leg] : legs) {
            if (clusters[start_of(leg)][end_of(leg)]) continue;
            Stops joined = clusters[start_of(leg)] | clusters[end_of(leg)];
            for (int stop = 0; stop < count; stop++)
                if (joined[stop]) clusters[stop] = joined;
            visit(joined);
        }
    }

    // If all legs are whole: the stops of the cycle through stop 0, in one of its two directions.
    std::vector<int> cycle() {
        std::vector<int> stops;
        Stops seen(1);
        for (int at = 0, previous = NONE; std::exchange(previous, at) != at;) {
            for (int next : neighbours[previous])
                if (!seen[next] && used(previous, next) > 0.5) at = next;
            if (at != previous) stops.push_back(at), seen.set(at);
        }
        return stops;
    }

  private:
    Meter& meter;
    const TourProblem& problem;
    const int count;
    Vector<double> usage;  // of each leg and its reverse together
    std::vector<std::vector<int>> neighbours;

    double& used(int one, int other) { return usage[one * count + other]; }
};

}  // namespace keyturn::general
