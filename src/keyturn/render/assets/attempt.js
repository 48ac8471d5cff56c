// A player's moves, and the attempts given up by restarting. The tab keeps them all over a reload.

const MOST_ATTEMPTS = 20;

class Attempts {
  /** `key` tells this level from any other that the tab has shown. An attempt is the list of its moves' names. */
  constructor(key) {
    this.storage = stored("sessionStorage", `attempts ${key}`);
    const { names = [], earlier = [], isPlaying = false } = this.storage.read() ?? {};
    Object.assign(this, { names, earlier, isPlaying });
  }

  /** If the level has changed, `names` may be longer than what can still be played. They stay until this is called. */
  record(names) {
    this.names = names;
    this.#save();
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.#save();
  }

  giveUp() {
    if (this.names.length) this.earlier = [...this.earlier, this.names].slice(-MOST_ATTEMPTS);
  }

  #save() {
    const { names, earlier, isPlaying } = this;
    this.storage.write({ names, earlier, isPlaying });
  }
}
