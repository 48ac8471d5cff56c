// Baekjoon 1194, and with -DCOLLECT LeetCode 864, by breadth-first search. It is right unless a switch adds a mistake.
// Each `#if` below that does not test COLLECT is one mistake: compile with -DNAME.
#include <cstdio>
#include <cstdlib>

#if defined(SMALL_ARRAYS)
const int SIDE = 48;
#else
const int SIDE = 50;
#endif

#if defined(SMALL_QUEUE)
const int QUEUE = 100000;
#else
const int QUEUE = 50 * 50 * 64 + 1;
#endif

#if defined(BYTE_DISTANCES)
typedef unsigned char Distance;
#else
typedef int Distance;
#endif

struct State { int row, column, keys; Distance moves; };
const int DOWN[] = {1, 0, -1, 0}, RIGHT[] = {0, 1, 0, -1};
int height, width, every_key, start_row, start_column, exit_row, exit_column;
char grid[64][64];
int best[SIDE][SIDE][64];  // one more than the moves to a state, or 0
State queue[QUEUE];

int count_bits(int bits) { return bits ? bits % 2 + count_bits(bits / 2) : 0; }

int& mark(const State& s) {
    if (s.row >= SIDE || s.column >= SIDE) abort();  // as a checked array would
#if defined(VISITED_WITHOUT_KEYS)
    return best[s.row][s.column][0];
#elif defined(VISITED_BY_KEY_COUNT)
    return best[s.row][s.column][count_bits(s.keys)];
#elif defined(FIVE_BIT_MASK)
    return best[s.row][s.column][s.keys & 31];
#else
    return best[s.row][s.column][s.keys];
#endif
}

bool won(const State& s) {
#if defined(COLLECT)
    return s.keys == every_key;
#elif defined(ONE_EXIT)
    return s.row == exit_row && s.column == exit_column;
#else
    return grid[s.row][s.column] == '1';
#endif
}

bool step(State& s, int way) {
    s.row += DOWN[way], s.column += RIGHT[way], s.moves++;
    if (s.row < 0 || s.column < 0 || s.row >= height || s.column >= width) return false;
#if defined(SIDES_SWAPPED)
    if (s.column >= height) return false;
#endif
    char tile = grid[s.row][s.column];
#if defined(START_NOT_WALKABLE)
    if (tile == '0' || tile == '@') return false;
#elif defined(DOOR_F_IS_OPEN)
    if (tile == 'F') return true;
#elif defined(NO_EXIT_UPWARDS)
    if (tile == '1' && way == 2) return false;
#endif
    if (tile >= 'a' && tile <= 'f') s.keys |= 1 << (tile - 'a');
    if (tile >= 'A' && tile <= 'F') {
#if defined(KEYLESS_DOOR_IS_OPEN)
        if (!(every_key >> (tile - 'A') & 1)) return true;
#endif
        if (!(s.keys >> (tile - 'A') & 1)) return false;
#if defined(KEYS_USED_UP)
        s.keys ^= 1 << (tile - 'A');
#endif
    }
    return tile != '#';
}

int breadth_first(State start) {
    int head = 0, tail = 0;
    queue[tail++] = start, mark(start) = 1;
    while (head < tail) {
        State here = queue[head++];
        if (won(here)) return here.moves;
#if defined(SMALL_INFINITY)
        if (here.moves > 2500) break;
#endif
        for (int way = 0; way < 4; way++) {
            State next = here;
            if (!step(next, way) || mark(next)) continue;
            if (tail == QUEUE) abort();
            queue[tail++] = next, mark(next) = 1;
        }
    }
    return -1;
}

// A state that is still on the stack counts as lost, and that spoils the answers remembered meanwhile.
int depth_first(State here) {
    const int LOST = 1 << 20;
    if (won(here)) return 0;
    int& memo = mark(here);
    if (memo) return memo;
    int least = memo = LOST;
    for (int way = 0; way < 4; way++) {
        State next = here;
        if (!step(next, way)) continue;
        int moves = 1 + depth_first(next);
        if (moves < least) least = moves;
    }
    return memo = least;
}

int main() {
    if (scanf("%d %d", &height, &width) != 2) return 1;
    for (int row = 0; row < height; row++) {
        if (scanf("%63s", grid[row]) != 1) return 1;
        for (int column = 0; column < width; column++) {
            char tile = grid[row][column];
            if (tile == '0' || tile == '@') start_row = row, start_column = column;
            if (tile == '1') exit_row = row, exit_column = column;
            if (tile >= 'a' && tile <= 'f') every_key |= 1 << (tile - 'a');
        }
    }
    State start = {start_row, start_column, 0, 0};
#if defined(DEPTH_FIRST_MEMO)
    int moves = depth_first(start);
    if (moves >= 1 << 20) moves = -1;
#else
    int moves = breadth_first(start);
#endif
#if defined(ZERO_FOR_NO_ROUTE)
    if (moves < 0) moves = 0;
#endif
    printf("%d\n", moves);
}
