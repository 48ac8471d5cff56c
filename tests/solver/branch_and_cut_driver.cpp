// Solves tour problems with BranchAndCut, and answers each with one line.
//
// In:  the count of stops, of a group's members (the last stops) and of those that are needed; then the legs' costs.
// Out: "endless", or the lower bound and the stops of the cheapest tour found.
#include <iostream>

#include "general/tours/branch_and_cut.hpp"

using namespace keyturn;
using namespace keyturn::general;

int main() {
    for (int count, members, need; std::cin >> count >> members >> need; std::cout << std::endl) {
        int polls_left = 100;
        Meter meter;
        meter.owner = &polls_left;
        meter.poll = [](void* left) { return --*static_cast<int*>(left) < 0 ? -1 : 0; };
        TourProblem problem{count, Vector<int>(meter, count * count), {{{}, need}}};
        for (int stop = count - members; stop < count; stop++) problem.groups[0].members.set(stop);
        for (int& cost : problem.costs) std::cin >> cost;
        for (int stop = 0; stop < count; stop++)
            problem.costs[stop * count + stop] = problem.must_enter(Stops().set(stop)) ? FAR : 0;
        try {
            BranchAndCut search(meter, problem);
            while (!search.advance(10'000, FAR)) continue;
            std::cout << search.lower;
            for (int stop : search.tour) std::cout << ' ' << stop;
        } catch (const Stopped&) {
            std::cout << "endless";
        }
    }
}
