// Whether a game can still be won: breadth-first search over the states of rules.js, in a saved page's worker.
// It prunes only deadlocks, and calls a game lost once every other state that can follow has been seen.

const MOST_STATES = 500_000; // for one question
const WORK_A_STATE = 100; // on average; where states are large or moves are long, fewer are searched

class Search {
  #worlds = new Map(); // all of a state but its walkers, each kept once, with the walkers' places seen in it
  #loaded = null; // the world that the game is in

  /** `guide` is a `Way`, or null. */
  constructor(task, mostStates, guide) {
    Object.assign(this, { task, guide, game: new Game(task), mostStates, mostWork: mostStates * WORK_A_STATE, states: 0 });
    this.moves = task.starts.flatMap((_, walker) => task.letters.map((letter) => ({ letter, walker })));
    this.deadlocks = task.needs_targets ? (task.deadlocks ??= new Deadlocks(task)) : null;
  }

  /**
   * Yields ever better findings on where `start` stands, which is not yet won. The last is "winnable", with a shortest
   * `way`; or "lost". At a limit it is "unknown", unless a `way` was found that `joins` the guide after so many of its
   * moves. States that an earlier call saw are passed over, so call it again only after "lost".
   */
  *from(start) {
    const { game } = this, queue = [];
    let best = null, told = null; // of the states that are on the guide
    const reach = (world, reached, parent, move) => {
      const place = placeOf(reached);
      if (world.isLost || world.seen.has(place)) return;
      world.seen.add(place);
      const state = { world, walkers: [...reached.walkers], parent, move, depth: parent ? parent.depth + 1 : 0 };
      const joins = world.guided?.get(place);
      const gain = joins === undefined ? -Infinity : joins - state.depth;
      if (gain > (best?.gain ?? -Infinity)) best = { state, joins, gain };
      queue.push(state);
      this.states++;
    };
    const joining = () => ({ status: "winnable", way: this.#way(best.state), joins: best.joins });
    const cause = () => `the search stopped at ${Math.min(this.states, this.mostStates).toLocaleString("en")} states`;
    const atLimit = () => (best ? joining() : { status: "unknown", cause: cause() });
    reach(this.#worldOf(start), start, null, null);
    for (const state of queue) {
      if (best && !told) yield (told = joining());
      if (this.states > this.mostStates || game.work > this.mostWork) return yield atLimit();
      if (state.world !== this.#loaded) game.restore((this.#loaded = state.world));
      game.place(state.walkers);
      for (const move of this.moves) {
        if (game.move(move.letter, move.walker) !== null) continue;
        if (game.won) return yield { status: "winnable", way: this.#way({ parent: state, move }) };
        reach(game.history.at(-1).onlyWalks ? state.world : this.#worldOf(game), game, state, move);
        game.undo();
      }
    }
    yield game.hasCutAMove ? atLimit() : { status: "lost" };
  }

  #worldOf(game) {
    const snapshot = game.snapshot(), key = worldKey(snapshot);
    if (!this.#worlds.has(key)) {
      const isLost = this.deadlocks?.isLost(game) ?? false;
      this.#worlds.set(key, { ...snapshot, isLost, seen: new Set(), guided: this.guide?.placesIn(key) });
    }
    return this.#worlds.get(key);
  }

  #way(state) {
    const names = [];
    for (; state.parent; state = state.parent) names.push(this.task.moveName(state.move));
    return names.reverse();
  }
}

/**
 * Yields ever better findings on the game after the moves `names`, of which the first `safe` are known to leave a way
 * to win. Of a lost game, every state after the first `back` moves is lost, and `isSafe` says whether that one is proved
 * not to be; `back` is NONE if the start is lost.
 */
function* findingsOn(task, { names, safe = NONE, guide = null, mostStates = MOST_STATES }) {
  const search = new Search(task, mostStates, guide && new Way(task, guide).indexFor(names.length));
  const past = gameAfter(task, names);
  for (const found of search.from(past)) {
    if (found.status !== "lost") yield found;
    else yield* findingsOnLoss(search, past, safe);
  }
}

function* findingsOnLoss(search, past, safe) {
  while (past.history.length) {
    past.undo();
    const back = past.history.length;
    if (back > safe) yield { status: "lost", back, isSafe: false };
    const [{ status }] = back <= safe ? [{ status: "winnable" }] : search.from(past);
    if (status !== "lost") return yield { status: "lost", back, isSafe: status === "winnable" };
  }
  yield { status: "lost", back: NONE };
}

/** The worker's part: its first message is the level, and each later one a question. Null follows the last finding. */
function serveSearches() {
  onmessage = ({ data }) => {
    const task = new Task(data);
    onmessage = ({ data: question }) => {
      for (const found of findingsOn(task, question)) postMessage(found);
      postMessage(null);
    };
  };
}
