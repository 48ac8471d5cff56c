// What one move does: keyturn's rules.py again, for the page. The tests hold the two to the same answers.
"use strict";

const STEPS = new Map([["U", [-1, 0]], ["D", [1, 0]], ["L", [0, -1]], ["R", [0, 1]]]);
const DIRECTIONS = { U: "up", D: "down", L: "left", R: "right" };
const TURNED = { vertical: "horizontal", horizontal: "vertical", both: "both", none: "none" };

const bytesOf = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
const toggle = (set, item) => set.delete(item) || set.add(item);

/** A cell is known by its place in reading order. */
class Level {
  constructor(data) {
    Object.assign(this, data);
    this.cells = new { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array }[data.cellSize](bytesOf(data.cells).buffer);
    this.keyNames = new Set(this.tiles.filter((tile) => tile.type === "key").map((tile) => tile.name));
    this.ends = new Map();
    this.cells.forEach((kind, cell) => {
      const { type, name } = this.tiles[kind];
      if (type === "portal" || type === "landing") this.ends.set(name, [...(this.ends.get(name) ?? []), cell]);
    });
  }

  tile(cell) { return this.tiles[this.cells[cell]]; }
  row(cell) { return Math.floor(cell / this.width); }
  column(cell) { return cell % this.width; }
}

/** A level in play. Its state is changed in place, and `history` can take each move back. */
class Game {
  constructor(level) {
    this.level = level;
    this.walkers = [...level.starts];
    this.held = new Map(); // a count for each name that was ever picked up
    for (const set of ["taken", "opened", "channels", "rows", "columns"]) this[set] = new Set();
    this.history = [];
  }

  get won() {
    const { level } = this;
    return level.goal === "exit" ? level.tile(this.walkers[0]).exit === true : this.held.size === level.keyNames.size;
  }

  lock(cell) { return this.level.tile(cell).group ?? cell; }
  isOpen(gate) { return Boolean(gate.starts_open) !== this.channels.has(gate.name); }
  isTurned(cell) { return this.rows.has(this.level.row(cell)) !== this.columns.has(this.level.column(cell)); }

  /** Makes the move and returns null, or changes nothing and returns why it is illegal. */
  move(letter, walker = 0) {
    if (this.won) return "the level is already won";
    const { level } = this, origin = this.walkers[walker], here = level.tile(origin);
    const move = { letter, walker, origin, entered: origin, end: origin, toggled: [], key: null };
    if (letter === "T") {
      if (here.type !== "room") return "this is not a room, so nothing turns";
      move.toggled.push([this.rows, level.row(origin)], [this.columns, level.column(origin)]);
    } else if (letter === "P") {
      if (here.type !== "switch" || here.on_enter) return "there is no switch to press here";
      this.#flip(here, move);
    } else {
      const cause = this.#step(move);
      if (cause) return cause;
    }
    for (const [set, item] of move.toggled) toggle(set, item);
    if (move.key) this.held.set(move.key.name, move.key.after);
    this.walkers[walker] = move.end;
    this.history.push(move);
    return null;
  }

  undo() {
    const move = this.history.pop();
    for (const [set, item] of move.toggled) toggle(set, item);
    if (move.key?.before !== undefined) this.held.set(move.key.name, move.key.before);
    else if (move.key) this.held.delete(move.key.name);
    this.walkers[move.walker] = move.origin;
    return move;
  }

  #step(move) {
    if (!STEPS.has(move.letter)) return "that is not a move";
    const { level } = this, [down, right] = STEPS.get(move.letter);
    const row = level.row(move.origin) + down, column = level.column(move.origin) + right;
    if (row < 0 || row >= level.height || column < 0 || column >= level.width) return "the map ends there";
    move.entered = move.end = row * level.width + column;
    const barred = this.#bars(move.origin, move.letter, "this") ?? this.#bars(move.entered, move.letter, "that");
    return barred ?? this.#enter(move);
  }

  /** One-ways and rooms limit the direction of a step, both in and out. */
  #bars(cell, letter, which) {
    const { type, direction, opening } = this.level.tile(cell);
    if (type === "one-way" && direction !== DIRECTIONS[letter]) return `${which} one-way only goes ${direction}`;
    if (type !== "room") return null;
    const [axis, sides] = "UD".includes(letter) ? ["vertical", "up and down"] : ["horizontal", "left and right"];
    const now = this.isTurned(cell) ? TURNED[opening] : opening;
    return now === "both" || now === axis ? null : `${which} room is not open ${sides}`;
  }

  #enter(move) {
    const cell = move.entered, tile = this.level.tile(cell);
    const { type, name, needs } = tile, before = this.held.get(name), inHand = before ?? 0;
    if (type === "wall") return "there is a wall";
    if (type === "gate" && !this.isOpen(tile)) return "the gate is shut";
    if (type === "key" && !this.taken.has(cell)) {
      move.toggled.push([this.taken, cell]);
      move.key = { name, before, after: inHand + 1 };
    } else if (type === "door" && !this.opened.has(this.lock(cell))) {
      if (inHand < needs) return `the door needs ${needs} of its key, and you hold ${inHand}`;
      if (tile.spends) {
        move.toggled.push([this.opened, this.lock(cell)]);
        move.key = { name, before, after: inHand - needs };
      }
    } else if (type === "switch" && tile.on_enter) {
      this.#flip(tile, move);
    } else if (type === "portal") {
      move.end = this.level.ends.get(name).find((end) => end !== cell);
    }
    return null;
  }

  #flip({ channels, once }, move) {
    for (const name of new Set(channels)) {
      if (!(once && this.channels.has(name))) move.toggled.push([this.channels, name]);
    }
  }
}
