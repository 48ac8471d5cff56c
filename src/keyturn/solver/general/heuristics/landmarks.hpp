// Landmarks: what every route from a state must achieve, found by running the relaxation with one flag frozen or one
// count capped.
//
// A rising flag is a landmark if the goal is out of reach once that flag is frozen. A family has a quota if the goal
// is out of reach once its count is capped below it. Rising flags are never cleared on the routes that the search
// tries, so in any later state the landmarks that are still 0 are still to be achieved.
#pragma once

#include "general/model.hpp"

namespace keyturn::general {

struct Landmark {
    int first, length;          // achieved once any of these flags is set
    std::vector<int> vertices;  // where that can happen
    int presses;                // 1 if it takes a move of its own
    uint64_t earlier = 0;  // what must come first: of the tour's landmarks or, for a quota's member, of its `costs`
};

struct Quota {
    Family family;
    int need;                       // the least count with which the goal can be reached
    std::vector<Landmark> members;  // that can be set, and are not yet
    std::vector<int> invariants;    // that read the count
    std::vector<int> costs;         // flags that are no landmarks, and each raise the need by at least 1
    State due;                      // the flags that are set at the moment for which the invariants are tested
};

class Landmarks {
  public:
    static constexpr int MOST_IN_TOUR = 64;  // a set of them is one word

    State required;               // every flag that is a landmark
    State low, high;              // the bounds of every variable in any later state
    std::vector<Landmark> flags;  // those of `required` that have sites
    std::vector<Landmark> tour;
    std::vector<Quota> quotas;

    // About how many expansions take as long as finding the landmarks.
    static int64_t effort(Model& model) {
        int64_t flags = 0;
        for (Word word : model.task.properties.rising) flags += count_bits(word);
        int64_t successors = model.walks().arcs.size / model.walks().size + DIRECTIONS;
        return std::min(flags * model.links().arcs.size, MOST_WORK) / (ARCS_PER_SUCCESSOR * successors);
    }

    // The goal must be within the relaxation's reach from the root.
    Landmarks(Model& model, const State& root)
        : required(root.size()), model(model), rules(model.rules()), relaxation(model.relaxation()), root(root),
          sites(model.meter) {
        relaxation.run(root.data(), true);
        low = relaxation.low;
        high = relaxation.high;
        list_sites();
        for (const Family& family : model.task.properties.families) find_quota(family);
        find_flags();
        for (size_t index = 0, count = quotas.size(); index < count; index++) add_payments(index);
        choose_tour();
        order_tour();
    }

  private:
    static constexpr int64_t MOST_WORK = 100'000'000;  // arcs followed; landmarks that are missed only weaken the bound
    static constexpr int64_t MOST_DISTANCES = 1 << 24;  // in the tour's table: 64 MiB
    static constexpr int ARCS_PER_SUCCESSOR = 32;  // about as many as the relaxation follows while one is generated
    static constexpr size_t MOST_PAYMENTS = 64;    // a set of them is one word
    struct Site {
        int flag, vertex, presses;
    };
    struct Payment {
        int flag;
        State before;
        int64_t members_behind;
    };
    Model& model;
    MoveLoop& rules;
    Relaxation& relaxation;
    const State& root;
    Vector<Site> sites;  // sorted by flag
    int64_t runs_left = MOST_WORK / (model.links().arcs.size + 1);

    bool can_rise(int flag) const {
        return in_mask(model.task.properties.rising, flag) && has(high.data(), flag) && !has(root.data(), flag);
    }

    bool is_out_of_reach(int frozen, int capped = NONE, int cap = 0) {
        if (runs_left-- <= 0) return false;
        relaxation.frozen = frozen;
        relaxation.capped = capped;
        relaxation.cap = cap;
        bool is_reached = relaxation.run(root.data());
        relaxation.frozen = relaxation.capped = NONE;
        return !is_reached;
    }

    // A flag that `each_move` may set can be achieved anywhere, and gets no site.
    void list_sites() {
        const RegionGraph& graph = model.graph();
        const std::vector<Effect>& anywhere = model.task.each_move;
        for (int node = 0; node < graph.size(); node++, model.meter.spend(1)) {
            int cell = graph.nodes[node].cell;
            auto add = [&](const Effect& effect, int vertex, int presses) {
                int flag = rules.bit_of(effect.scope, effect.bit, cell);
                auto is_same = [&](const Effect& other) { return other.bit == flag; };
                if (flag != NONE && effect.width == 1 && can_rise(flag) &&
                    std::none_of(anywhere.begin(), anywhere.end(), is_same))
                    sites.push({flag, vertex, presses});
            };
            for (const Effect& effect : rules.cells.tile(cell).on_enter)
                if (relaxation.can_enter(node))
                    model.links().each_entry(node, [&](int vertex) { add(effect, vertex, 0); });
            for (const Action& action : rules.cells.tile(cell).actions)
                for (const Effect& effect : action.effects)
                    if (relaxation.can_rest_on(node)) add(effect, node, action.effects.size() == 1);
        }
        std::stable_sort(sites.begin(), sites.end(),
                         [](const Site& one, const Site& other) { return one.flag < other.flag; });
    }

    Landmark landmark_of(int first, int length) const {
        Landmark landmark{first, length, {}, 1};
        auto is_before = [](const Site& site, int flag) { return site.flag < flag; };
        for (const Site* site = std::lower_bound(sites.begin(), sites.end(), first, is_before);
             site != sites.end() && site->flag < first + length; site++) {
            landmark.vertices.push_back(site->vertex);
            landmark.presses &= site->presses;
        }
        return landmark;
    }

    void find_quota(const Family& family) {
        int present = rules.count(root.data(), family.bit, family.length),
            most = rules.count(high.data(), family.bit, family.length);
        int need = present;
        for (int enough = most; need < enough;) {
            int middle = need == present  ? need
                         : enough == most ? enough - 1
                                          : (need + enough) / 2;  // the ends are likeliest
            if (is_out_of_reach(NONE, family.bit, middle)) need = middle + 1;
            else enough = middle;
        }
        Quota quota{family, need, {}, invariants_on(family), {}, {}};
        for (int flag = family.bit; flag < family.bit + family.length; flag++) {
            if (!can_rise(flag)) continue;
            if (need == most) set_field(required.data(), flag, 1, 1);
            quota.members.push_back(landmark_of(flag, 1));
            if (quota.members.back().vertices.empty()) return;  // no entry or press sets it, so no distance bounds it
        }
        if (need == 1 && present == 0 && most > 1) tour.push_back(landmark_of(family.bit, family.length));
        quotas.push_back(std::move(quota));
    }

    std::vector<int> invariants_on(const Family& family) const {
        std::vector<int> found;
        for (int program : model.task.invariants)
            for (const Instruction& each : model.task.programs[program])
                if (each.op == COUNT && each.a == family.bit) found.push_back(program);
        return found;
    }

    // Deferrable flags are paid for from the stock in the invariant. Each is listed with the flags that can be set
    // before it.
    std::vector<Payment> payments_of(const Quota& quota) {
        std::vector<Payment> found;
        if (quota.invariants.size() != 1) return found;
        for (const Instruction& each : model.task.programs[quota.invariants[0]]) {
            int length = each.op == COUNT ? each.b : each.op == READ && each.c == LEVEL;
            for (int flag = int(each.a); flag < each.a + length && found.size() < MOST_PAYMENTS && runs_left > 0;
                 flag++) {
                if (!in_mask(model.task.properties.deferrable, flag) || !can_rise(flag)) continue;
                relaxation.frozen = flag;
                relaxation.run(root.data(), true);
                relaxation.frozen = NONE;
                runs_left--;
                auto is_behind = [&](const Landmark& member) { return !has(relaxation.high.data(), member.first); };
                found.push_back(
                    {flag, relaxation.high, std::count_if(quota.members.begin(), quota.members.end(), is_behind)});
            }
        }
        // The innermost first, so that a member is paired with its nearest cost, and leaves the others free.
        std::stable_sort(found.begin(), found.end(),
                         [](auto& one, auto& other) { return one.members_behind < other.members_behind; });
        return found;
    }

    // The invariant holds at the end, when all landmarks are set. It also holds just as the innermost of them is paid
    // for, when nothing behind it can have been fetched: that makes a second quota.
    void add_payments(size_t index) {
        Quota& quota = quotas[index];
        std::vector<Payment> payments = payments_of(quota);
        quota.due = required;
        for (const Payment& payment : payments) {
            if (has(required.data(), payment.flag)) continue;
            for (Landmark& member : quota.members)
                member.earlier |= uint64_t(!has(payment.before.data(), member.first)) << quota.costs.size();
            quota.costs.push_back(payment.flag);
        }
        auto last =
            std::find_if(payments.begin(), payments.end(), [&](auto& each) { return has(required.data(), each.flag); });
        if (last == payments.end() || !last->members_behind) return;
        Quota early = quota;
        early.need = 0;
        early.due.assign(root.size(), 0);
        for (const Payment& payment : payments)
            if (!has(payment.before.data(), last->flag)) set_field(early.due.data(), payment.flag, 1, 1);
        auto is_behind = [&](const Landmark& member) { return !has(last->before.data(), member.first); };
        early.members.erase(std::remove_if(early.members.begin(), early.members.end(), is_behind), early.members.end());
        auto is_left_out = [&](const Payment& each) {
            return has(required.data(), each.flag) && !has(early.due.data(), each.flag);
        };
        if (quota.need > 1 || std::any_of(payments.begin(), payments.end(), is_left_out))
            quotas.push_back(std::move(early));
        else quota = std::move(early);
    }

    void find_flags() {
        for (int flag = 0; flag < model.task.bits; flag++)
            if (can_rise(flag) && !has(required.data(), flag) && is_out_of_reach(flag))
                set_field(required.data(), flag, 1, 1);
    }

    // Where there are too many, an evenly spaced sample is taken: leaving some out only shortens the tour.
    void choose_tour() {
        for (int flag = 0; flag < model.task.bits; flag++)
            if (has(required.data(), flag))
                if (Landmark landmark = landmark_of(flag, 1); !landmark.vertices.empty())
                    flags.push_back(std::move(landmark));
        tour.insert(tour.end(), flags.begin(), flags.end());
        size_t most = size_t(std::min<int64_t>(MOST_IN_TOUR, MOST_DISTANCES / model.links().size)), count = tour.size();
        if (count <= most) return;
        for (size_t index = 1; index < most; index++) std::swap(tour[index], tour[index * count / most]);
        tour.resize(most);
    }

    static bool share_a_site(const Landmark& one, const Landmark& other) {
        return std::find_first_of(one.vertices.begin(), one.vertices.end(), other.vertices.begin(),
                                  other.vertices.end()) != one.vertices.end();
    }

    // One landmark comes before another if freezing it keeps the other from being achieved.
    void order_tour() {
        for (size_t index = 0; index < tour.size(); index++) {
            const Landmark& first = tour[index];
            if (!(first.length == 1 ? is_out_of_reach(first.first) : is_out_of_reach(NONE, first.first, 0))) continue;
            for (Landmark& later : tour)
                if (!share_a_site(first, later) && !rules.count(relaxation.high.data(), later.first, later.length))
                    later.earlier |= bit(int(index));
        }
    }
};

}  // namespace keyturn::general
