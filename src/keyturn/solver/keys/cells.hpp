// What a cell of a keys level holds, and a quick way to find the cells of some kind.
#pragma once

#include "search/machine.hpp"
#include "search/processor.hpp"

namespace keyturn::keys {

enum { WALL = 0, FLOOR = 1, EXIT = 2, KEY = 64, DOOR = 128 };  // a key or a door adds the number of its name
enum { MAX_NAMES = 64, NONE = -1 };
constexpr int FAR = 1 << 29;  // as in search/native.pxd

inline int name_of(uint8_t code) { return code & (MAX_NAMES - 1); }

// The sets of names, empty or of one, that a cell gives and that it asks for.
inline uint64_t key_in(uint8_t code) { return uint64_t(code / KEY % 2) << name_of(code); }
inline uint64_t lock_on(uint8_t code) { return uint64_t(code / DOOR) << name_of(code); }

constexpr int BLOCK = 64;  // cells that are tested together

// A bit for each byte of a block that passes a test. The test must have no branches, so that the loop is vectorised.
template <class Processor, class Test>
uint64_t matches(Processor processor, const uint8_t* block, Test test) {
    uint8_t flags[BLOCK];
    for (int index = 0; index < BLOCK; index++) flags[index] = test(block[index]);
    return pack_flags(processor, flags);
}

// Append the index of each key. The last block, if it is not whole, must hold none.
inline void list_keys(Meter& meter, const Array<uint8_t>& cells, Array<int>& keys) {
    accelerated(meter, [&](auto processor) {
        for (int first = 0; first + BLOCK <= cells.size; first += BLOCK) {
            uint64_t found = matches(processor, &cells[first], [](uint8_t code) { return (code & KEY) != 0; });
            for (; found; found &= found - 1) keys.push(first + lowest_bit(found));
        }
    });
    meter.spend(cells.size / 1024);
}

}  // namespace keyturn::keys
