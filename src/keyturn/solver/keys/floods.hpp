// What the walkers can reach in a contracted maze if one name is banned, for all names at once.
#pragma once

#include <utility>

#include "contraction.hpp"
#include "search/queues.hpp"

namespace keyturn::keys {

// There is a flood, and a bit, for each name. If that name is banned, its flood enters its keys but does not leave
// them. `entered` gets the floods that reach each junction.
inline void flood_maze(Meter& meter, const ContractedMaze& maze, int walkers, uint64_t banned,
                       Array<uint64_t>& entered) {
    uint64_t holding[MAX_NAMES] = {};  // the floods that have each name
    int last_door[MAX_NAMES];          // of each name; `earlier_door` links it to the others
    std::fill_n(last_door, MAX_NAMES, NONE);
    Vector<int> earlier_door(meter, maze.count);
    for (int junction = 0; junction < maze.count; junction++)
        if (uint8_t code = maze.codes[junction]; code >= DOOR)
            earlier_door[junction] = std::exchange(last_door[name_of(code)], junction);

    // Keys and doors wait until no other junction does, so that the floods cross a large region together.
    Vector<int> plain(meter), waiting(meter);
    entered.open(&meter.arena, maze.count);
    auto leave = [&](int junction, uint64_t floods) {
        int* last = plain.extend(4);
        for (int side = 0; side < 4; side++) {
            int target = *last = maze.edges[4 * junction + side].target;
            last += (floods & ~entered[target]) != 0;
            entered[target] |= floods;
            prefetch(&maze.edges[4 * target]);
        }
        plain.size = last - plain.data;
        meter.spend(1);
    };
    for (int walker = 0; walker < walkers; walker++) {
        plain.push(maze.junction_of_point[walker]);
        entered[maze.junction_of_point[walker]] = ~uint64_t(0);
    }
    for (int64_t next = 0; plain.size || next < waiting.size;) {
        for (int64_t index = 0; index < plain.size; index++) {
            if (int junction = plain[index]; maze.codes[junction] >= KEY) waiting.push(junction);
            else leave(junction, entered[junction]);
        }
        plain.clear();
        for (int64_t end = waiting.size; next < end; next++) {
            int junction = waiting[next], name = name_of(maze.codes[junction]);
            uint64_t floods =
                entered[junction] & (maze.codes[junction] >= DOOR ? holding[name] : ~(banned & bit(name)));
            if (floods & ~holding[name]) {
                holding[name] |= floods;
                for (int door = last_door[name]; door != NONE; door = earlier_door[door])
                    if (entered[door] & floods) waiting.push(door);
            }
            leave(junction, floods);
        }
        if (next == waiting.size) next = waiting.size = 0;
    }
}

// Flood on past the doors that stayed locked. For each name whose key lies beyond them, and then for the exit,
// `first_door` gets the name of the nearest such door.
inline void flood_past_doors(Meter& meter, const ContractedMaze& maze, Array<uint64_t>& entered, uint64_t held,
                             int* first_door) {
    Scoped<Heap> open_list(meter);  // of junctions, with a door's name in place of a cost
    auto leave = [&](int junction, int64_t distance, int door) {
        for (int side = 0; side < 4; side++)
            if (Edge edge = maze.edges[4 * junction + side]; !entered[edge.target])
                open_list.push(distance + edge.cost(), door, edge.target);
    };
    for (int junction = 0; junction < maze.count; junction++)
        if (entered[junction] && lock_on(maze.codes[junction]) & ~held)
            leave(junction, 0, name_of(maze.codes[junction]));
    while (!open_list.empty()) {
        auto [distance, door, junction] = open_list.pop();
        meter.spend(1);
        if (std::exchange(entered[junction], 1)) continue;
        if (uint8_t code = maze.codes[junction]; code == EXIT || code & KEY)
            if (int& first = first_door[code == EXIT ? MAX_NAMES : name_of(code)]; first == NONE) first = door;
        leave(junction, distance, door);
    }
}

}  // namespace keyturn::keys
