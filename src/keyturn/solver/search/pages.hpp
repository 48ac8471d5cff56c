// Arrays for which the cost of touching fresh memory matters.
#pragma once

#include "meter.hpp"

namespace keyturn {

// As `Array::open`. A large array gets a whole number of huge pages, which are far quicker to fault in than small ones.
template <class T>
void open_in_pages(Array<T>& array, Meter& meter, int64_t count) {
    constexpr int64_t PAGE = 2 << 20, SIZE = sizeof(T);
    static_assert(PAGE % SIZE == 0);
    array.open(&meter.arena, count * SIZE < PAGE / 2 ? count : (count * SIZE + PAGE - 1) / PAGE * PAGE / SIZE);
    array.size = count;
}

}  // namespace keyturn
