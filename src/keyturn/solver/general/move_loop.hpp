// One move over a packed state: the plain rules' move loop, for compiled tiles.
//
// A state is the walker's cell in one word, then the variables' words, then a cell for each block in half a word.
// Blocks of one name are kept sorted, so that swapping two gives the same state.
#pragma once

#include "general/cells.hpp"
#include "search/machine.hpp"

namespace keyturn::general {

using State = std::vector<Word>;

struct EndlessMove {};  // one that passes `Task::most_steps`

inline int cell_of(const Word* state) { return int(state[0]); }
inline bool has(const Word* state, int flag) { return state[1 + flag / 64] >> flag % 64 & 1; }
inline bool in_mask(const std::vector<Word>& mask, int flag) { return mask[flag / 64] >> flag % 64 & 1; }
inline int64_t field(const Word* state, int first, int width) {
    return state[1 + first / 64] >> first % 64 & (bit(width) - 1);
}
inline void set_field(Word* state, int first, int width, int64_t value) {
    state[1 + first / 64] ^= Word(field(state, first, width) ^ value) << first % 64;
}

inline int count_flags(const Word* state, int first, int length) {
    int total = 0;
    for (int end = first + length, width; first < end; first += width) {
        width = std::min(end - first, 64 - first % 64);
        total += count_bits(state[1 + first / 64] >> first % 64 << (64 - width));
    }
    return total;
}

inline int64_t compute(int op, int64_t left, int64_t right) {
    switch (op) {
        case ADD: return left + right;
        case SUBTRACT: return left - right;
        case MULTIPLY: return left * right;
        case DIVIDE: return left / right - (left % right < 0);
        case MODULO: return left % right + (left % right < 0 ? right : 0);
        case LESS: return left < right;
        case AT_MOST: return left <= right;
        case EQUAL: return left == right;
        case MIN: return std::min(left, right);
        default: return std::max(left, right);
    }
}

class MoveLoop {
  public:
    const Task& task;
    const Cells& cells;
    const int variable_words = (task.bits + 63) / 64, block_count = int(task.blocks.size());
    const int words = 1 + variable_words + (block_count + 1) / 2;
    std::vector<int> targets;  // the cells that want a block

    int absent = NONE;             // the flag of a key that is treated as floor: it starts set, and is not counted
    bool has_changed = false;      // whether the last move, legal or not, wrote to a variable or moved a block
    Vector<int>* trail = nullptr;  // if set, gets the cells that the last move entered

    MoveLoop(Meter& meter, const Task& task, const Cells& cells) : task(task), cells(cells), meter(meter) {
        for (const auto& program : task.programs) values.resize(std::max(values.size(), program.size()));
        for (int cell = 0; task.needs_targets && cell < cells.count; cell++)
            if (cells.tile(cell).wants_block != NONE) targets.push_back(cell);
    }

    State start() {
        State state(words);
        state[0] = task.starts[0];
        for (const Effect& effect : task.start_values)
            set_field(state.data(), effect.bit, effect.width, value(effect.value, state.data(), 0));
        for (int index = 0; index < block_count; index++) place_block(state.data(), index, task.blocks[index].second);
        if (absent != NONE) set_field(state.data(), absent, 1, 1);
        return state;
    }

    // Make a move, and return whether it is legal. If not, the state may be partly changed.
    // `FORCED` ignores the guards whose failure would only make the move illegal.
    template <bool FORCED = false>
    bool play(Word* state, int move) {
        has_changed = false;
        if (trail) trail->clear();
        if (!(move < DIRECTIONS ? travel<FORCED>(state, move) : act(state, move))) return false;
        int cell = cell_of(state);
        return run(task.each_move, state, cell) && (FORCED || holds(cells.tile(cell).rest, state, cell));
    }

    bool is_won(const Word* state) {
        int cell = cell_of(state);
        if (task.needs_exit && !value(cells.tile(cell).wins, state, cell)) return false;
        for (int target : targets) {
            int index = block_at(state, target), wanted = cells.tile(target).wants_block;
            if (index == NONE || (wanted != ANY_BLOCK && wanted != task.blocks[index].first)) return false;
        }
        return holds(task.goal, state, cell);
    }

    // Calls `visit(move)` for each action that may change something on a cell.
    template <class Visit>
    void each_action(int cell, Visit visit) const {
        bool time_passes = !task.each_move.empty();
        for (const Action& action : cells.tile(cell).actions)
            if (time_passes || !action.effects.empty()) visit(action.move);
        if (task.may_wait && time_passes) visit(task.wait_move);
    }

    // A program's value. Flags of cells, rows and columns are those of `cell`.
    int64_t value(int program, const Word* state, int cell) {
        if (program <= ALWAYS) return program;
        int64_t *const first = values.data(), *next = first;
        for (const Instruction& each : task.programs[program]) {
            int a = int(each.a);
            switch (each.op) {
                case NUMBER: *next = each.a; break;
                case READ:
                    a = bit_of(each.c, a, cell);
                    *next = a == NONE ? 0 : field(state, a, each.b);
                    break;
                case COUNT: *next = count(state, a, each.b); break;
                case SIZE: *next = each.b - is_absent_in(a, each.b); break;
                case WEIGHT: *next = weight(state, a); break;
                case SELECT: *next = first[first[a] ? each.b : each.c]; break;
                default: *next = compute(each.op, first[a], first[each.b]);
            }
            next++;
        }
        if (next - first > 32) meter.spend((next - first) / 32);
        return next[-1];
    }
    // Of an invariant `0 <= stock`, the stock. Of any other, 0.
    int64_t stock(int invariant, const Word* state) {
        const Instruction& test = task.programs[invariant].back();
        if (test.op != AT_MOST) return 0;
        value(invariant, state, 0);
        return values[test.b];
    }
    bool holds(const std::vector<int>& guard, const Word* state, int cell) {
        for (int program : guard)
            if (!value(program, state, cell)) return false;
        return true;
    }

    // The first bit of a variable for a cell, or NONE for a line that has no flag.
    int bit_of(int scope, int first, int cell) const {
        if (scope <= CELL) return scope == LEVEL ? first : first + cells.rank(cell);
        const std::vector<int>& lines = scope == ROW ? task.row_bits : task.column_bits;
        return lines[scope == ROW ? cell / task.width : cell % task.width];
    }
    bool is_absent_in(int first, int length) const { return first <= absent && absent < first + length; }
    int count(const Word* state, int first, int length) const {
        return count_flags(state, first, length) - is_absent_in(first, length);
    }
    bool is_plate(int plate, int cell) const {
        const std::vector<int>& tiles = task.plates[plate];
        return std::find(tiles.begin(), tiles.end(), cells.tile_index(cell)) != tiles.end();
    }

    // A block's cell, or NONE once it has vanished. Moves ignore any block whose cell is below 0.
    int block(const Word* state, int index) const {
        return int(state[1 + variable_words + index / 2] >> index % 2 * 32);
    }
    void place_block(Word* state, int index, int cell) const {
        state[1 + variable_words + index / 2] ^= Word(uint32_t(block(state, index) ^ cell)) << index % 2 * 32;
    }
    int block_at(const Word* state, int cell) const {
        for (int index = 0; index < block_count; index++)
            if (block(state, index) == cell) return index;
        return NONE;
    }

  private:
    static constexpr int SHORT_SLIDE =
        16;  // steps; most slides end sooner, and so skip the copying for cycle detection
    Meter& meter;
    std::vector<int64_t> values;  // of a program's instructions
    State checkpoint;

    int weight(const Word* state, int plate) const {
        int total = is_plate(plate, cell_of(state));
        for (int index = 0; index < block_count; index++)
            total += block(state, index) >= 0 && is_plate(plate, block(state, index));
        return total;
    }

    bool run(const std::vector<Effect>& effects, Word* state, int cell) {
        for (const Effect& effect : effects) {
            int64_t number = value(effect.value, state, cell);
            if (number < 0 || number > effect.most) return false;
            int first = bit_of(effect.scope, effect.bit, cell);
            if (first == NONE || !effect.width || field(state, first, effect.width) == number) continue;
            set_field(state, first, effect.width, number);
            has_changed = true;
            if (effect.scope == CELL) saturate(state, first);
        }
        return true;
    }

    // Once a family's count is the highest that any test tells apart, its states are equivalent: set all its flags.
    void saturate(Word* state, int member) {
        for (const Family& family : task.properties.families) {
            int end = family.bit + family.length;
            if (member < family.bit || member >= end || family.saturation == family.length) continue;
            if (count(state, family.bit, family.length) < family.saturation) return;
            for (int flag = family.bit; flag < end; flag++) set_field(state, flag, 1, 1);
        }
    }

    bool act(Word* state, int move) {
        for (const Action& action : cells.tile(cell_of(state)).actions)
            if (action.move == move) return run(action.effects, state, cell_of(state));
        return move == task.wait_move && task.may_wait;
    }

    template <bool FORCED>
    bool travel(Word* state, int direction) {
        int here = cell_of(state), checkpoint_direction = NONE;
        int64_t steps = 0;
        while (direction != NONE) {
            int there = cells.beside(here, direction);
            bool is_open = there != NONE && ((FORCED && !steps) || admits(state, here, there, direction));
            if (int index = is_open && block_count ? block_at(state, there) : NONE; index != NONE)
                is_open = !steps && push(state, index, direction);
            if (!is_open) break;
            const Tile& tile = cells.tile(there);
            if (!FORCED && !holds(tile.safe, state, there)) return false;
            state[0] = here = there;
            if (trail) trail->push(here);
            if (!run(tile.on_enter, state, here)) return false;
            direction = tile.onward[direction];
            if (++steps >= SHORT_SLIDE && direction != NONE && recurs(state, steps, direction, checkpoint_direction))
                return false;
        }
        if (steps > task.most_steps + 1) throw EndlessMove();
        if (cells.far_end(here) != NONE) state[0] = cells.far_end(here);
        return steps > 0;
    }

    bool admits(const Word* state, int here, int there, int direction) {
        return holds(cells.tile(here).leave[direction], state, here) &&
               holds(cells.tile(there).enter[direction], state, there);
    }

    // Brent's cycle detection: compare with a checkpoint, which moves up at each power of two.
    bool recurs(const Word* state, int64_t steps, int direction, int& checkpoint_direction) {
        if (direction == checkpoint_direction && std::equal(checkpoint.begin(), checkpoint.end(), state)) return true;
        if (!(steps & (steps - 1))) {
            checkpoint.assign(state, state + words);
            checkpoint_direction = direction;
        }
        if (steps > 4 * task.most_steps) throw EndlessMove();  // a shorter cycle would have shown by now
        if (steps % 8 == 0) meter.spend(1);
        return false;
    }

    // Returns whether the block moved.
    bool push(Word* state, int index, int direction) {
        int origin = block(state, index), at = origin;
        for (int next; (next = cells.beyond_block(at, direction)) != NONE;) {
            const Tile& tile = cells.tile(next);
            if (next == cell_of(state) || block_at(state, next) != NONE || !value(tile.takes_block, state, next)) break;
            place_block(state, index, at = next);
            has_changed = true;
            if (int flag = bit_of(CELL, tile.swallow_bit, at); tile.swallow_bit != NONE && !has(state, flag)) {
                set_field(state, flag, 1, 1);
                place_block(state, index, NONE);
                break;
            }
            if (!tile.is_slippery) break;
        }
        if (at != origin) sort_block(state, index);
        return at != origin;
    }

    void sort_block(Word* state, int index) const {
        int cell = block(state, index), name = task.blocks[index].first;
        for (; index > 0 && task.blocks[index - 1].first == name && block(state, index - 1) > cell; index--)
            place_block(state, index, block(state, index - 1));
        for (; index + 1 < block_count && task.blocks[index + 1].first == name && block(state, index + 1) < cell;
             index++)
            place_block(state, index, block(state, index + 1));
        place_block(state, index, cell);
    }
};

// How a state compares with the one before a move, ignoring the walker's cell.
enum class Change { SAME, GAIN, LOSS, OTHER };

// GAIN and LOSS mean that only flags of `Properties::gains` changed, all for the better or all for the worse.
inline Change compare(const MoveLoop& rules, const Word* before, const Word* after) {
    const Properties& properties = rules.task.properties;
    Word better = 0, worse = 0;
    for (int word = 0; word < rules.words - 1; word++) {
        Word changed = before[1 + word] ^ after[1 + word];
        if (!changed) continue;
        if (word >= rules.variable_words || changed & ~properties.gains[word]) return Change::OTHER;
        Word good = after[1 + word] ^ properties.best_at_zero[word];
        better |= changed & good;
        worse |= changed & ~good;
    }
    return better ? (worse ? Change::OTHER : Change::GAIN) : (worse ? Change::LOSS : Change::SAME);
}

// The latch that a move has set, or NONE if it has changed any other variable.
inline int latch_between(const MoveLoop& rules, const Word* before, const Word* after) {
    int latch = NONE;
    for (int word = 0; word < rules.variable_words; word++)
        for (Word changed = before[1 + word] ^ after[1 + word]; changed; changed &= changed - 1) {
            int flag = 64 * word + lowest_bit(changed);
            if (std::exchange(latch, flag) != NONE || !in_mask(rules.task.properties.latches, flag)) return NONE;
        }
    return latch;
}

}  // namespace keyturn::general
