// Hints, and whether a player is stuck: answered from a known way to win if they are on one, or else by the host.

class Adviser {
  #guide = null; // the best route that the page came with
  #found = null; // the last that the host found
  #safe = []; // the last moves that were known to leave a way to win

  /** `shown` is the page's own route, if that wins. `answered` is called when the host has set `outlook`. */
  constructor(task, { result, bestRoute, hasAnswer }, shown, host, answered) {
    Object.assign(this, { task, result, hasAnswer, host, answered, outlook: null });
    const names = bestRoute === null ? shown : task.split(bestRoute);
    const isBest = result?.status === "optimal" && names?.length === Number(result.cost);
    if (names) this.#guide = new Way(task, { names, bestFrom: isBest ? 0 : Infinity });
  }

  /** Sets `outlook` for the game as it stands, or to null while nothing is known of it. */
  consider(game) {
    this.rest();
    if (game.won) return;
    if (!this.hasAnswer) this.outlook = { status: "refused" };
    else if (this.result?.status === "unsolvable") this.outlook = { status: "lost", back: NONE };
    else {
      const { names } = game;
      for (const way of [this.#guide, this.#found]) this.#improve(way?.indexFor(names.length).outlookOf(game), names);
      if (!this.outlook?.isBest) this.#ask(names);
    }
  }

  /** Forgets the outlook, and ends a search for it. */
  rest() {
    this.host.stop();
    this.outlook = null;
  }

  /** Takes a winnable outlook, and returns true, unless the one at hand is as good. */
  #improve(outlook, names) {
    if (!outlook || (!outlook.isBest && this.outlook?.left <= outlook.left)) return false;
    [this.outlook, this.#safe] = [outlook, names];
    return true;
  }

  #ask(names) {
    const parting = names.findIndex((name, at) => name !== this.#safe[at]), way = this.#guide;
    const safe = !way && !this.#found ? NONE : parting < 0 ? names.length : parting;
    const guide = way && { names: way.names.slice(0, names.length + LOOK_AHEAD), length: way.length };
    this.host.ask({ names, safe, guide }, (found) => {
      if (found.status === "winnable") this.#follow(found, names);
      else if (this.outlook?.status !== "winnable") this.outlook = found;
      this.answered();
    });
  }

  /** A `way` that `joins` the guide goes on along it. */
  #follow({ way, joins, isBest = joins === undefined }, names) {
    const rest = joins === undefined ? way : way.concat(this.#guide.names.slice(joins));
    if (!this.#improve({ status: "winnable", next: rest[0], left: rest.length, isBest }, names)) return;
    this.#found = new Way(this.task, { names: names.concat(rest), bestFrom: isBest ? names.length : Infinity });
  }
}
