// A route that is known to win, with its states indexed, so that a game that joins it by other moves is recognised.

const LOOK_AHEAD = 20_000; // how far past a player's own number of moves a way is indexed
const MOST_INDEXING = 10_000_000; // work, as a `Game` counts it

/** All of a state but its walkers, and the walkers' cells, as keys. */
const worldKey = ({ values, blocks }) => `${values};${blocks}`;
const placeOf = ({ walkers }) => (walkers.length === 1 ? walkers[0] : walkers.join());

class Way {
  #worlds = new Map(); // for each world, the number of moves after which the way is last at each place
  #places = null; // of the world that it has been indexed up to

  /** The moves from number `bestFrom` on are optimal. `names` may be only the first of the way's `length` moves. */
  constructor(task, { names, bestFrom, length = names.length }) {
    Object.assign(this, { names, bestFrom, length, game: new Game(task) });
  }

  /** Indexes as much as a game of so many moves may join. */
  indexFor(moves) {
    const { game, names } = this, stop = Math.min(moves + LOOK_AHEAD, names.length);
    for (let made = game.history.length; made < stop && game.work < MOST_INDEXING; made++) {
      if (!game.history.at(-1)?.onlyWalks) {
        const key = worldKey(game.snapshot());
        this.#worlds.set(key, (this.#places = this.#worlds.get(key) ?? new Map()));
      }
      this.#places.set(placeOf(game), made);
      game.play(names[made]);
    }
    return this;
  }

  placesIn(key) { return this.#worlds.get(key); }

  /** The outlook of a game that is in one of the way's states, or else null. */
  outlookOf(game) {
    const made = this.placesIn(worldKey(game.snapshot()))?.get(placeOf(game));
    if (made === undefined) return null;
    return { status: "winnable", next: this.names[made], left: this.length - made, isBest: made >= this.bestFrom };
  }
}
