// Positions of blocks from which the targets can never all be covered, whatever else happens.
//
// The test relaxes the rules: every guard that is not constant may hold, and any block fits any target. A block is of
// use only if it can reach a target under those rules, so with fewer such blocks than targets the game is lost.

class Deadlocks {
  constructor(task) {
    this.task = task;
    const mayHold = (guards) => guards.every(([test]) => test !== 0); // program 0 is the constant false
    this.mayEnter = task.tiles.map((tile) => mayHold(tile.safe) && tile.enter.some(mayHold));
    this.placed = new Set([...task.starts, ...task.portals.values()]); // where a walker can be without entering
    this.leadsToTarget = Uint8Array.from(task.cells, (kind) => task.tiles[kind].wants_block !== NONE);
    const queue = [...task.cells.keys()].filter((cell) => this.leadsToTarget[cell]);
    for (const cell of queue) {
      for (const direction of DIRECTIONS.values()) {
        const from = task.beside(cell, direction ^ 1);
        if (from === NONE || this.leadsToTarget[from] || !this.#takesBlock(cell)) continue;
        if (!task.tile(from).is_slippery && !this.#mayPushFrom(task.beside(from, direction ^ 1))) continue;
        this.leadsToTarget[from] = 1;
        queue.push(from);
      }
    }
  }

  #takesBlock(cell) { return cell !== NONE && this.task.tile(cell).takes_block !== 0; }
  #mayPushFrom(cell) { return cell !== NONE && (this.mayEnter[this.task.cells[cell]] || this.placed.has(cell)); }

  isLost({ blocks }) {
    const frozen = this.#frozen(blocks), { task } = this;
    const isOfUse = ([cell, name]) => (frozen.has(cell) ? task.isHome(name, cell) : this.leadsToTarget[cell]);
    return [...blocks].filter(isOfUse).length < task.targets;
  }

  /** The largest set of blocks of which none can be pushed while the others stay. So none of them ever moves. */
  #frozen(blocks) {
    const frozen = new Set(blocks.keys()), { task } = this;
    const mayMove = (cell) => [...DIRECTIONS.values()].some((direction) => {
      const ahead = task.beside(cell, direction), behind = task.beside(cell, direction ^ 1);
      const isTaken = frozen.has(behind) && !this.placed.has(behind);
      return this.#takesBlock(ahead) && !frozen.has(ahead) && this.#mayPushFrom(behind) && !isTaken;
    });
    for (let before = Infinity; frozen.size < before;) {
      before = frozen.size;
      for (const cell of frozen) if (mayMove(cell)) frozen.delete(cell);
    }
    return frozen;
  }
}
