// A search for any route, on a thread of its own beside the search that proves one shortest.
//
// The main search must do the same whatever the threads' speeds. So the side search's clock is its count of work: a
// tick for each poll of its meter. In its n-th turn the main search takes the routes of the first n ticks and no
// others, and waits for them if need be. A turn should be several ticks' work, so that the side search is nearly always
// ahead. Where cores are short, the operating system shares them between the two.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "meter.hpp"

namespace keyturn {

class SideSearch {
  public:
    // It offers its routes to the bounds, and returns without one only if there is none. It may only read what it
    // shares.
    using Work = std::function<void(Meter&, Bounds&)>;

    // The work gets a quarter of the memory that is left. Without a thread it is all done here, with the same results.
    SideSearch(Meter& main_meter, Bounds& main_bounds, Work work, bool wants_thread)
        : main_meter(main_meter), main_bounds(main_bounds), work(std::move(work)) {
        Arena& arena = main_meter.arena;
        meter.arena.limit = borrowed = (arena.limit - arena.used) / 4;
        arena.limit -= borrowed;
        meter.portable = main_meter.portable;
        meter.owner = this;
        meter.poll = [](void* self) { return static_cast<SideSearch*>(self)->tick(); };
        try {
            if (wants_thread) thread = std::thread([this] { run(); });
        } catch (const std::system_error&) {  // the system has no thread to give
        }
    }
    ~SideSearch() { stop(); }

    // Returns false if there is no route at all. That answer is the same whenever it comes, so it is not held back.
    bool take_turn() {
        if (!thread.joinable() && state == RUNNING) run_here();
        turns++;
        std::unique_lock<std::mutex> lock(mutex);
        while (
            !ticked.wait_for(lock, std::chrono::milliseconds(1), [&] { return ticks >= turns || state != RUNNING; })) {
            lock.unlock();
            if (main_meter.poll(main_meter.owner) < 0) throw Stopped();
            lock.lock();
        }
        take_routes(turns);
        if (state != RUNNING && ticks <= turns) main_meter.arena.limit += std::exchange(borrowed, 0);
        return state != FINISHED || bounds.has_route();
    }

    // For when the main search has met a limit: stop, and take all the routes. Returns whether the work was finished.
    bool collect() {
        stop();
        if (bounds.has_route()) main_bounds.offer(std::move(bounds.route), bounds.upper);
        return state == FINISHED && bounds.has_route();
    }

  private:
    enum State { RUNNING, FINISHED, CUT_SHORT };
    Meter& main_meter;
    Bounds& main_bounds;
    size_t borrowed;  // of the main arena's limit
    int64_t turns = 0;

    // The side search's own, until it has ended.
    Work work;
    Meter meter;
    Bounds bounds;
    int64_t published = -1;  // the cost of its last route in `routes`
    bool is_here = false;    // on the main search's thread

    std::mutex mutex;  // guards the next four
    State state = RUNNING;
    bool must_stop = false;
    int64_t ticks = 0;
    std::deque<std::pair<int64_t, Bounds>> routes;  // each with its tick
    std::condition_variable ticked;
    std::thread thread;

    void run() {
        State end = FINISHED;
        try {
            work(meter, bounds);
            tick();
        } catch (const Stopped&) {
            end = CUT_SHORT;
        } catch (const std::bad_alloc&) {
            end = CUT_SHORT;
        }
        std::lock_guard<std::mutex> lock(mutex);
        ticks++;
        state = end;
        ticked.notify_one();
    }
    void run_here() {
        is_here = true;
        run();
        if (must_stop) throw Stopped();
    }

    int tick() {
        std::lock_guard<std::mutex> lock(mutex);
        if (is_here && !must_stop) must_stop = main_meter.poll(main_meter.owner) < 0;
        if (bounds.upper != published) routes.emplace_back(ticks + 1, bounds);
        published = bounds.upper;
        ticks++;
        ticked.notify_one();
        return must_stop ? -1 : 0;
    }

    void take_routes(int64_t last_tick) {
        for (; !routes.empty() && routes.front().first <= last_tick; routes.pop_front())
            main_bounds.offer(std::move(routes.front().second.route), routes.front().second.upper);
    }

    void stop() {
        if (thread.joinable()) {
            std::unique_lock<std::mutex> lock(mutex);
            must_stop = true;
            lock.unlock();
            thread.join();
        }
        main_meter.arena.limit += std::exchange(borrowed, 0);
    }
};

}  // namespace keyturn
