// What one move does: the move loop of rules/game.py again, running a task from task/encoding.py.
// It knows no tile type. The tests hold the two to the same answers.
"use strict";

const [NUMBER, READ, COUNT, SIZE, WEIGHT, ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, LESS, AT_MOST, EQUAL, MIN, MAX,
  SELECT] = Array(16).keys(); // `Op` in task/terms.py
const [OF_LEVEL, OF_CELL, OF_ROW] = Array(3).keys(); // `Scope`; the fourth is that of columns
const NONE = -1, ANY_BLOCK = -2;
const DIRECTIONS = new Map([..."UDLR"].map((letter, direction) => [letter, direction]));
const OFFSETS = [[0, -1], [0, 1], [-1, 0], [1, 0]]; // right and down, for each direction
const NO_ACTION = { T: "nothing turns here", P: "there is nothing to press here" };

const bytesOf = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
const modulo = (value, divisor) => ((value % divisor) + divisor) % divisor;

/** A compiled level. A cell is known by its place in reading order, and a variable by its first bit. */
class Task {
  constructor(data) {
    Object.assign(this, data);
    this.cells = new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[data.cell_size](bytesOf(data.cells).buffer);
    this.portals = new Map(data.portals);
    const census = new Int32Array(this.tiles.length);
    this.ranks = Int32Array.from(this.cells, (kind) => census[kind]++); // among the cells of the same kind
    this.targets = this.tiles.reduce((sum, tile, kind) => sum + (tile.wants_block === NONE ? 0 : census[kind]), 0);
    const isOffered = (letter) => this.tiles.some((tile) => this.action(tile, letter));
    this.letters = [...DIRECTIONS.keys(), ...Object.keys(NO_ACTION).filter(isOffered), ...(this.may_wait ? "W" : "")];
    this.families = new Int32Array(this.bits).fill(NONE); // for each bit that is counted, the first of its family
    for (const [op, first, length] of this.programs.flat()) {
      if (op === COUNT && this.families[first] === NONE) this.families.fill(first, first, first + length);
    }
  }

  tile(cell) { return this.tiles[this.cells[cell]]; }
  row(cell) { return Math.floor(cell / this.width); }
  column(cell) { return cell % this.width; }
  action(tile, letter) { return tile.actions.find((action) => action.letter === letter.charCodeAt(0)); }
  isHome(name, cell) { return [ANY_BLOCK, name].includes(this.tile(cell).wants_block); }

  /** A move's letter, after the digit of its walker if there are several. */
  moveName({ letter, walker }) { return (this.starts.length > 1 ? walker + 1 : "") + letter; }

  /** The names of a route's moves. */
  split(route) {
    if (this.starts.length === 1) return [...route.replaceAll("1", "")];
    return [...`1${route}`.matchAll(/(\d)(\D*)/g)].flatMap(([, digit, letters]) => [...letters].map((each) => digit + each));
  }

  /** The next cell in a direction, or NONE at an edge that does not wrap. */
  beside(cell, direction) {
    const { height, width } = this, [right, down] = OFFSETS[direction];
    const row = this.row(cell) + down, column = this.column(cell) + right;
    if (row >= 0 && row < height && column >= 0 && column < width) return row * width + column;
    return this.wraps ? modulo(row, height) * width + modulo(column, width) : NONE;
  }

  /** Of a family, the member that belongs to the cell. */
  address(scope, bit, cell) {
    if (scope === OF_LEVEL) return bit;
    if (scope === OF_CELL) return bit + this.ranks[cell];
    return scope === OF_ROW ? this.row_bits[this.row(cell)] : this.column_bits[this.column(cell)];
  }

  nameOf({ bit, width }) {
    const isIt = ([op, address]) => op === READ && address === bit && width > 0;
    const readout = this.readouts.find(([sort, , program]) => sort === "variable" && isIt(this.programs[program][0]));
    return readout?.[1] ?? "a variable";
  }
}

/** Brent's cycle detection: each step is compared with a checkpoint, which moves on after twice as many each time. */
class CycleDetector {
  constructor() { Object.assign(this, { cell: NONE, direction: NONE, steps: 0, span: 1, differences: new Map() }); }

  /** Keeps the checkpoint's value of each variable that now has another. */
  written(address, old, value) {
    if (!this.differences.has(address)) this.differences.set(address, old);
    else if (this.differences.get(address) === value) this.differences.delete(address);
  }

  recurs(cell, direction) {
    if (cell === this.cell && direction === this.direction && !this.differences.size) return true;
    if (++this.steps === this.span) {
      Object.assign(this, { cell, direction, steps: 0, span: 2 * this.span, differences: new Map() });
    }
    return false;
  }
}

/** A level in play. Its state is changed in place, and `history` can take each move back. */
class Game {
  #counts = new Map(); // of the members that are set, by the first bit of their family
  #loads; // for each kind of cell, the walkers and blocks on it
  #covered = 0; // targets
  #journal = []; // an address and its old value, for each write
  #detector = null;
  #nonzero = new Set(); // addresses
  work = 0; // steps tried, and parts of states copied
  hasCutAMove = false; // whether one was refused only for its length
  afterStep = null; // is called after each step of a move, if it is set

  constructor(task) {
    Object.assign(this, { task, walkers: [...task.starts], blocks: new Map(), history: [] });
    this.values = new Int32Array(task.bits);
    this.steps = []; // of all moves so far: four times the cell that each leaves, plus its direction
    this.#loads = new Int32Array(task.tiles.length);
    for (const cell of this.walkers) this.#loads[task.cells[cell]]++;
    for (const [name, cell] of task.blocks) this.#moveBlock(name, NONE, cell);
    this.#run(task.start_values, 0);
  }

  get won() {
    const { task } = this, [cell] = this.walkers;
    if (task.needs_exit && !this.holds(task.tile(cell).wins, cell)) return false;
    return !(task.needs_targets && this.#covered < task.targets) && task.goal.every((test) => this.holds(test, cell));
  }

  get cost() { return BigInt(this.history.length); }
  get names() { return this.history.map((move) => this.task.moveName(move)); }

  /** The moves so far, as `keyturn verify` takes them. */
  get route() { return this.names.map((name, at, all) => (name[1] && all[at - 1]?.[0] === name[0] ? name[1] : name)).join(""); }

  /** Makes the move of that name, as `move` does. */
  play(name) {
    const walker = name.length > 1 ? name[0] - 1 : 0;
    return walker < this.walkers.length ? this.move(name.at(-1), walker) : "there is no such walker";
  }

  /** Programs 0 and 1 are the constants, and most others read one flag. */
  holds(program, cell) {
    if (program < 2) return program === 1;
    const code = this.task.programs[program], [op, bit, , scope] = code[0];
    if (code.length === 1 && op === READ) return this.values[this.task.address(scope, bit, cell)] !== 0;
    return this.value(program, cell) !== 0n;
  }

  /** As a BigInt, since intermediate values reach 2^63. */
  value(program, cell) {
    const values = [];
    for (const [op, a, b, c] of this.task.programs[program]) {
      values.push(op < ADD ? this.#leaf(op, a, b, c, cell) : Game.#apply(op, values[a], values[b], values[c]));
    }
    return values.at(-1);
  }

  #leaf(op, a, b, c, cell) {
    switch (op) {
      case NUMBER: return (BigInt(a) << 32n) + BigInt(b);
      case READ: return BigInt(this.values[this.task.address(c, a, cell)]);
      case COUNT: return BigInt(this.#counts.get(a) ?? 0);
      case SIZE: return BigInt(b);
      case WEIGHT: return BigInt(this.task.plates[a].reduce((sum, kind) => sum + this.#loads[kind], 0));
    }
  }

  static #apply(op, left, right, otherwise) {
    switch (op) {
      case ADD: return left + right;
      case SUBTRACT: return left - right;
      case MULTIPLY: return left * right;
      case DIVIDE: return (left - modulo(left, right)) / right;
      case MODULO: return modulo(left, right);
      case LESS: return BigInt(left < right);
      case AT_MOST: return BigInt(left <= right);
      case EQUAL: return BigInt(left === right);
      case MIN: return left < right ? left : right;
      case MAX: return left > right ? left : right;
      case SELECT: return left ? right : otherwise;
    }
  }

  /** Makes the move and returns null, or changes nothing and returns why it is illegal. */
  move(letter, walker = 0) {
    if (this.won) return "the level is already won";
    const { task, walkers, steps } = this, origin = walkers[walker], writes = this.#journal.length;
    const move = { letter, walker, origin, end: origin, push: null, firstStep: steps.length, stopStep: 0, writes,
      onlyWalks: false };
    const cause = (DIRECTIONS.has(letter) ? this.#travel(move) : this.#act(move))
      ?? this.#run(task.each_move, walkers[walker])
      ?? this.#failing(task.tile(walkers[walker]).rest, walkers[walker]);
    this.#detector = null;
    move.end = walkers[walker];
    move.stopStep = steps.length;
    move.onlyWalks = !move.push && this.#journal.length === writes;
    this.work += 1 + move.stopStep - move.firstStep;
    this.history.push(move);
    if (cause !== null) this.undo();
    return cause;
  }

  undo() {
    const move = this.history.pop(), journal = this.#journal, { push } = move;
    while (journal.length > move.writes) {
      const old = journal.pop();
      this.#set(journal.pop(), old);
    }
    if (push) this.#moveBlock(push.name, push.isSwallowed ? NONE : push.end, push.origin);
    this.#moveWalker(move.walker, move.origin);
    this.steps.length = move.firstStep;
    return move;
  }

  /** All of the state but the walkers, as pairs: address and value; cell and name. Equal states give equal lists. */
  snapshot() {
    const pairs = (keys, valueOf) => {
      const list = [];
      for (const key of [...keys].sort((one, other) => one - other)) list.push(key, valueOf(key));
      this.work += list.length;
      return list;
    };
    return {
      values: pairs(this.#nonzero, (address) => this.values[address]),
      blocks: pairs(this.blocks.keys(), (cell) => this.blocks.get(cell)),
    };
  }

  /** Restores a snapshot. Like `place`, it is for a game that has no moves to undo. */
  restore({ values, blocks }) {
    for (const address of this.#nonzero) this.#set(address, 0);
    for (const [cell, name] of this.blocks) this.#moveBlock(name, cell, NONE);
    for (let at = 0; at < values.length; at += 2) this.#set(values[at], values[at + 1]);
    for (let at = 0; at < blocks.length; at += 2) this.#moveBlock(blocks[at + 1], NONE, blocks[at]);
    this.work += (values.length + blocks.length) / 2;
  }

  place(walkers) { walkers.forEach((cell, walker) => this.#moveWalker(walker, cell)); }

  // Whatever can make a move illegal returns the cause, or else null.

  #act({ letter, origin }) {
    if (letter === "W") return this.task.may_wait ? null : "this level does not allow waiting";
    const action = this.task.action(this.task.tile(origin), letter);
    return action ? this.#run(action.effects, origin) : NO_ACTION[letter] ?? "that is not a move";
  }

  /** One step, and more on ice or a conveyor; then a portal acts. */
  #travel(move) {
    const { task, steps } = this;
    let here = move.origin, direction = DIRECTIONS.get(move.letter);
    while (direction !== NONE) {
      const there = task.beside(here, direction), isFirst = steps.length === move.firstStep;
      const closed = this.#bars(here, there, direction, isFirst);
      if (closed !== null && isFirst) return closed;
      if (closed !== null) break;
      if (this.blocks.has(there)) move.push = this.#push(there, direction);
      const tile = task.tile(there), death = this.#failing(tile.safe, there);
      if (death !== null) return death;
      this.#moveWalker(move.walker, there);
      steps.push(4 * here + direction);
      const fault = this.#run(tile.on_enter, there);
      if (fault !== null) return fault;
      this.afterStep?.();
      here = there;
      direction = tile.onward[direction];
      if (direction === NONE) break;
      if ((this.#detector ??= new CycleDetector()).recurs(here, direction)) return "you would never come to rest";
      if (steps.length - move.firstStep > task.most_steps) {
        this.hasCutAMove = true;
        return "that move takes too many steps";
      }
    }
    if (task.portals.has(here)) this.#moveWalker(move.walker, task.portals.get(here));
    return null;
  }

  #bars(here, there, direction, mayPush) {
    if (there === NONE) return "the map ends there";
    const { task } = this;
    const cause = this.#failing(task.tile(here).leave[direction], here)
      ?? this.#failing(task.tile(there).enter[direction], there);
    if (cause !== null || !this.blocks.has(there)) return cause;
    return mayPush && this.#nextForBlock(there, direction) !== NONE ? null : "the block cannot be pushed that way";
  }

  #failing(guards, cell) {
    for (const [test, words] of guards) if (!this.holds(test, cell)) return words;
    return null;
  }

  #run(effects, cell) {
    for (const effect of effects) {
      const value = this.value(effect.value, cell);
      if (value < 0 || value > effect.most) {
        return `${this.task.nameOf(effect)} would be ${value}, outside its range of 0 to ${effect.most}`;
      }
      if (effect.width) this.#write(this.task.address(effect.scope, effect.bit, cell), Number(value));
    }
    return null;
  }

  /** The cell beyond a block if that takes it, or else NONE. */
  #nextForBlock(cell, direction) {
    const { task } = this, beyond = task.beside(cell, direction);
    if (beyond === NONE || this.blocks.has(beyond) || this.walkers.includes(beyond)) return NONE;
    const isClosed = (task.tile(cell).closed >> direction | task.tile(beyond).closed >> (direction ^ 1)) & 1;
    return !isClosed && this.holds(task.tile(beyond).takes_block, beyond) ? beyond : NONE;
  }

  #push(origin, direction) {
    const { task } = this, name = this.blocks.get(origin);
    const push = { name, origin, direction, end: origin, length: 0, isSwallowed: false };
    for (let beyond; (beyond = this.#nextForBlock(push.end, direction)) !== NONE;) {
      const tile = task.tile(beyond), filled = task.address(OF_CELL, tile.swallow_bit, beyond);
      push.isSwallowed = tile.swallow_bit !== NONE && !this.values[filled];
      if (push.isSwallowed) this.#write(filled, 1);
      this.#moveBlock(name, push.end, push.isSwallowed ? NONE : beyond);
      push.end = beyond;
      push.length++;
      if (push.isSwallowed || !tile.is_slippery) break;
    }
    return push;
  }

  #moveWalker(walker, cell) {
    const { cells } = this.task;
    this.#loads[cells[this.walkers[walker]]]--;
    this.#loads[cells[cell]]++;
    this.walkers[walker] = cell;
  }

  /** Either cell may be NONE, for a block that appears or vanishes. */
  #moveBlock(name, from, to) {
    for (const [cell, change] of [[from, -1], [to, 1]]) {
      if (cell === NONE) continue;
      if (change > 0) this.blocks.set(cell, name);
      else this.blocks.delete(cell);
      this.#loads[this.task.cells[cell]] += change;
      if (this.task.isHome(name, cell)) this.#covered += change;
    }
  }

  #write(address, value) {
    const old = this.values[address];
    if (old === value) return;
    this.#journal.push(address, old);
    this.#detector?.written(address, old, value);
    this.#set(address, value);
  }

  #set(address, value) {
    const family = this.task.families[address];
    if (family !== NONE) this.#counts.set(family, (this.#counts.get(family) ?? 0) + value - this.values[address]);
    this.values[address] = value;
    if (value) this.#nonzero.add(address);
    else this.#nonzero.delete(address);
  }
}

/** A game after these moves, or after as many as are legal. */
function gameAfter(task, names) {
  const game = new Game(task);
  names.every((name) => game.play(name) === null);
  return game;
}
