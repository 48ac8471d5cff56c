// Baekjoon 1473 by breadth-first search. It is right unless a switch adds a mistake.
// Each `#if` below is one mistake: compile with -DNAME.
#include <cstdio>
#include <vector>

struct State { int row, column, lines, moves, turns; };  // a bit of `lines` for each turned row, then each column
const int DOWN[] = {1, 0, -1, 0}, RIGHT[] = {0, 1, 0, -1};
int height, width;
char grid[8][8];
bool seen[1 << 14][7][7];
std::vector<State> queue;

bool is_open(const State& s, bool vertically) {
    char room = grid[s.row][s.column];
    bool by_row = s.lines >> s.row & 1, by_column = s.lines >> (7 + s.column) & 1;
#if defined(TWO_TURNS_AS_ONE)
    bool turned = by_row || by_column;
#elif defined(ONLY_ROW_TURNS)
    bool turned = by_row;
#else
    bool turned = by_row != by_column;
#endif
    return room == 'A' || (room != 'B' && ((room == 'C') != turned) == vertically);
}

void visit(State s) {
#if defined(VISITED_WITHOUT_LINES)
    bool& mark = seen[(s.lines >> s.row & 1) | (s.lines >> (7 + s.column) & 1) << 1][s.row][s.column];
#elif defined(VISITED_WITHOUT_COLUMNS)
    bool& mark = seen[s.lines & 127][s.row][s.column];
#elif defined(THIRTEEN_BIT_MASK)
    s.lines &= (1 << 13) - 1;
    bool& mark = seen[s.lines][s.row][s.column];
#else
    bool& mark = seen[s.lines][s.row][s.column];
#endif
    if (!mark) mark = true, queue.push_back(s);
}

void turn(State s) {
#if defined(NO_TURN_AT_START)
    if (s.moves == 0) return;
#elif defined(AT_MOST_TEN_TURNS)
    if (s.turns == 10) return;
#elif defined(TURNS_ONLY_IN_A)
    if (grid[s.row][s.column] != 'A') return;
#endif
    int lines = 1 << s.row | 1 << (7 + s.column);
#if defined(NEVER_TURNS_BACK)
    s.lines |= lines;
#else
    s.lines ^= lines;
#endif
    s.moves++, s.turns++;
    visit(s);
}

void step(const State& here, int way) {
#if defined(ONLY_DOWN_AND_RIGHT)
    if (way >= 2) return;
#elif defined(NEVER_LEFT)
    if (way == 3) return;
#endif
    State next = {here.row + DOWN[way], here.column + RIGHT[way], here.lines, here.moves + 1, here.turns};
    if (next.row < 0 || next.column < 0 || next.row >= height || next.column >= width) return;
#if !defined(ONLY_NEXT_ROOM_CHECKED)
    if (!is_open(here, way % 2 == 0)) return;
#endif
    if (is_open(next, way % 2 == 0)) visit(next);
}

int main() {
    if (scanf("%d %d", &height, &width) != 2) return 1;
    for (int row = 0; row < height; row++)
        if (scanf("%7s", grid[row]) != 1) return 1;
    visit({0, 0, 0, 0, 0});
    for (size_t head = 0; head < queue.size(); head++) {
        State here = queue[head];
        if (here.row == height - 1 && here.column == width - 1) return printf("%d\n", here.moves), 0;
        turn(here);
        for (int way = 0; way < 4; way++) step(here, way);
    }
    puts("-1");
}
