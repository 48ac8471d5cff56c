// A search's budget and results, as every kernel sees them.
#pragma once

#include <string>

#include "arena.hpp"

namespace keyturn {

// Thrown to unwind a search once its poll has set a Python exception.
struct Stopped {};

// What a search has proved about the cost of a best route. It holds at any time, so a limit can stop the search.
struct Bounds {
    int64_t lower = 0, upper = -1;  // the second is -1 until a route is found
    std::string route;              // the one that costs `upper`, a byte for each move

    bool has_route() const { return upper >= 0; }
    bool would_improve(int64_t cost) const { return !has_route() || cost < upper; }
    bool has_gap() const { return would_improve(lower); }
    // `bound` may hold only for the routes that are cheaper than the best one known.
    void raise_lower(int64_t bound) { lower = std::max(lower, would_improve(bound) ? bound : upper); }
    // Keep a winning route if it is the cheapest so far.
    void offer(std::string moves, int64_t cost) {
        if (!would_improve(cost)) return;
        route = std::move(moves);
        upper = cost;
    }
};

// Holds a search's memory, and counts its work so that the clock is read only now and then.
class Meter {
  public:
    Arena arena;
    int64_t expansions = 0;
    bool portable = false;               // keep to the instructions that every processor has
    int (*poll)(void* owner) = nullptr;  // returns -1, with a Python exception set, to stop the search
    void* owner = nullptr;

    // Count work, in units of up to some 100 ns. Returns -1 if the search must stop.
    int count(int64_t work) {
        if ((work_until_poll -= work) >= 0) return 0;
        work_until_poll = WORK_BETWEEN_POLLS;
        return poll(owner);
    }
    void spend(int64_t work) {
        if (count(work) < 0) throw Stopped();
    }

  private:
    static constexpr int64_t WORK_BETWEEN_POLLS = 20'000;
    int64_t work_until_poll = WORK_BETWEEN_POLLS;
};

// An Array that gives its memory back when it goes out of scope.
template <class T>
class Vector : public Array<T> {
  public:
    explicit Vector(Meter& meter, int64_t count = 0) { this->open(&meter.arena, count); }
    Vector(Meter& meter, int64_t count, T value) : Vector(meter, count) { this->fill(value); }
    Vector(Vector&& other) { this->swap(other); }
    ~Vector() { this->give_back(); }
};

// The same for an open list.
template <class List>
class Scoped : public List {
  public:
    explicit Scoped(Meter& meter) { this->open(&meter.arena); }
    Scoped(const Scoped&) = delete;
    ~Scoped() { this->give_back(); }
};

}  // namespace keyturn
