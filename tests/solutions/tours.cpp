// Baekjoon 4991 and 17244: breadth-first search over (cell, things fetched).
#include <cstdio>
#include <vector>

struct State {
    int row, column, fetched, moves;
};
char grid[50][51];
int height, width, things, number[50][50];

int count_bits(int bits) { return bits ? bits % 2 + count_bits(bits / 2) : 0; }

int search(State start) {
    std::vector<bool> seen(height * width << things);
    std::vector<State> queue{start};
    for (size_t head = 0; head < queue.size(); head++) {
        auto [row, column, fetched, moves] = queue[head];
        bool is_won = fetched == (1 << things) - 1;
#if defined(BOJ17244)
        is_won = is_won && grid[row][column] == 'E';
#endif
#if defined(NEEDS_A_THING)
        is_won = is_won && fetched;
#endif
        if (is_won) return moves;
        const int steps[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        for (auto [down, right] : steps) {
            int r = row + down, c = column + right;
            if (r < 0 || c < 0 || r >= height || c >= width || grid[r][c] == 'x' || grid[r][c] == '#') continue;
#if defined(START_NOT_WALKABLE)
            if (grid[r][c] == 'o') continue;
#endif
            int now = grid[r][c] == '*' || grid[r][c] == 'X' ? fetched | 1 << number[r][c] : fetched;
#if defined(NEAREST_FIRST)
            if (now != fetched) return search({r, c, now, moves + 1});
#endif
#if defined(SEEN_BY_COUNT)
            int state = (r * width + c) << things | count_bits(now);
#else
            int state = (r * width + c) << things | now;
#endif
            if (!seen[state]) seen[state] = true, queue.push_back({r, c, now, moves + 1});
        }
    }
    return -1;
}

int main() {
    while (scanf("%d %d", &width, &height) == 2 && width) {
        State start{};
        int found = 0;
        for (int row = 0; row < height; row++) {
            scanf("%s", grid[row]);
            for (int column = 0; column < width; column++) {
                char tile = grid[row][column];
                if (tile == 'o' || tile == 'S') start = {row, column, 0, 0};
                if (tile == '*' || tile == 'X') number[row][column] = found++;
            }
        }
#if defined(COUNT_NOT_RESET)
        if (found > things) things = found;
#else
        things = found;
#endif
        printf("%d\n", search(start));
    }
}
