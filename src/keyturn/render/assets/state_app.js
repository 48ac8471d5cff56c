// Watching and playing a game with its own rules. The host makes the player's moves, since the rules are Python.
//
// A step of the route is the number and the name of its move, the cost so far, the walker's cell, and the changes to the
// map and to the values. Step 0 sets up the first state.

const NONE = -1, MOVES_A_PAGE = 100, STRIDE = 10;
const PAD_NAMES = { up: /^(u|up|north)$/i, down: /^(d|down|south)$/i, left: /^(l|left|west)$/i, right: /^(r|right|east)$/i };
const MOST_BUTTONS = 500; // for the moves that are not on the pad

class StateApp extends Modes {
  #stepped = 0; // steps of the route that the map and the values show
  #changes = null; // or else the changes that lead from the first state to the player's, while those are shown
  #queue = Promise.resolve(); // the player's actions, each of which waits for the host's answer to the one before
  #loading = null; // that answer

  constructor(scene, host) {
    super(scene, scene, host);
    Object.assign(this, { watched: 0, last: scene.steps.length - 1, listed: null, outlook: null, words: [] });
    this.track = scene.steps.map(([, , , at]) => at);
    this.played = { names: [], route: "", cost: 0n, won: false, track: [this.track[0]], cells: [], values: [] };
    this.map = new StateMap(byId("board"), scene, this.view);
    this.values = scene.names.map(() => element("dd"));
    byId("values").append(...scene.names.flatMap((name, number) => [element("dt", {}, name), this.values[number]]));
    this.#swap(...scene.steps[0].slice(4));
    if (scene.canPlay) this.act(() => this.#load(this.attempts.names, () => this.setMode(this.isWatching)));
  }

  get moves() { return this.isWatching ? this.watched : this.played.names.length; }

  /** Makes changes, and leaves in their place those that take them back. */
  #swap(cells, values) {
    for (const change of cells) this.map.swap(change);
    for (const change of values) [change[1], this.words[change[0]]] = [this.words[change[0]], change[1]];
    cells.reverse();
    values.reverse();
  }

  /** Brings the map and the values to the state that the mode shows. */
  #showState() {
    const { steps } = this.scene, goal = this.isWatching ? this.watched : 0, before = [...this.words];
    if (this.#changes) this.#swap(...this.#changes);
    while (this.#stepped < goal) this.#swap(...steps[++this.#stepped].slice(4));
    while (this.#stepped > goal) this.#swap(...steps[this.#stepped--].slice(4));
    this.#changes = this.isWatching ? null : [this.played.cells, this.played.values].map((all) => all.map((one) => [...one]));
    if (this.#changes) this.#swap(...this.#changes);
    const stepped = new Set(goal ? steps[goal][5].map(([value]) => value) : []);
    this.values.forEach((value, at) => {
      const isChanged = this.isWatching ? stepped.has(at) : this.moves && this.words[at] !== before[at];
      Object.assign(value, { textContent: this.words[at], className: isChanged ? "changed" : "" });
    });
  }

  update() {
    this.#showState();
    super.update();
  }

  // Watching

  seek(moves) {
    this.watched = clamp(moves, 0, this.last);
    if (this.watched === this.last) this.due = null;
    this.update();
  }

  jumpByLeg(isForward) { this.jump(this.moves + (isForward ? STRIDE : -STRIDE)); }

  playOrPause() {
    this.due = this.due === null ? performance.now() + 1000 / byId("speed").value : null;
    this.seek(this.due !== null && this.moves === this.last ? 0 : this.moves);
  }

  showProgress() {
    const { scene, moves } = this, [number, name, cost] = scene.steps[moves], isOver = moves === this.last;
    byId("count").textContent = `Move ${figures(number)} of ${figures(scene.steps[this.last][0])}`;
    byId("scrub").value = moves;
    byId("play").textContent = this.due === null ? "Play" : "Pause";
    let [textContent, className] = [moves ? `Last move: ${name}. Cost so far: ${cost}.` : "", ""];
    if (isOver && scene.hasFault) [textContent, className] = [`${textContent} ${byId("remarks").textContent}`, "bad"];
    else if (isOver && scene.isWon) [textContent, className] = [`${textContent} Won in ${counted(number)}.`, "good"];
    this.say(textContent, className);
    this.#listMoves();
  }

  /** A button for each of the moves around the current one. */
  #listMoves() {
    const list = byId("legs"), first = Math.floor(Math.max(this.moves - 1, 0) / MOVES_A_PAGE) * MOVES_A_PAGE + 1;
    if (this.listed !== first) {
      list.replaceChildren(...this.scene.steps.slice(first, first + MOVES_A_PAGE).map(([number, name], at) => {
        const onclick = () => this.jump(first + at);
        return element("li", {}, element("button", { title: `Move ${figures(number)}`, onclick }, name));
      }));
    }
    this.listed = first;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.children[this.moves - first];
    current?.firstChild.setAttribute("aria-current", "step");
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  // Playing

  act(action) { this.#queue = this.#queue.then(action).then(() => this.#loading); }

  make(name) {
    if (this.played.won) return;
    this.#load([...this.played.names, name], (refusal) => {
      if (!refusal) return this.gameChanged();
      this.refusal = refusal;
      this.update();
    });
  }

  rewind(moves) { this.replay(this.played.names.slice(0, moves)); }
  replay(names) { this.#load(names, () => this.gameChanged()); }

  /** Has the host play some moves from the start. */
  #load(names, loaded) {
    this.#loading = this.host.view(names).then((view) => {
      const made = names.slice(0, view.made);
      this.played = { ...view, cost: BigInt(view.cost), names: made, route: made.join(this.scene.separator) };
      loaded(view.refusal);
    }, (error) => this.say(error.message, "bad"));
  }

  consider() {
    this.rest();
    if (this.played.won) return;
    this.host.ask({ names: this.played.names, safe: NONE }, (found) => {
      this.outlook = { ...found, next: found.way?.[0] };
      this.showAdvice();
    });
  }

  rest() {
    this.host.stop();
    this.outlook = null;
  }

  drawFrame(now) {
    if (this.due !== null && now >= this.due) {
      const pause = 1000 / byId("speed").value, count = 1 + Math.floor(Math.min(now - this.due, 100) / pause);
      this.due = Math.max(this.due, now - 100) + count * pause;
      this.seek(this.moves + count);
    }
    const { scene, isWatching, moves } = this, isFaulty = isWatching && scene.hasFault && moves === this.last;
    if (scene.width) this.map.draw(this.paints, isWatching ? this.track : this.played.track, moves, isFaulty);
  }
}

/** Puts the moves that name a direction on the pad, and gives each other one a button. Returns the digits' actions. */
function arrangeMoves(app) {
  const others = new Set(app.scene.moves);
  for (const [id, pattern] of Object.entries(PAD_NAMES)) {
    const name = app.scene.moves.find((each) => pattern.test(each));
    byId(id).disabled = !others.delete(name);
    byId(id).dataset.move = name;
  }
  const buttons = [...others].slice(0, MOST_BUTTONS).map((name, at) => {
    const digit = at < 9 ? [element("kbd", {}, `${at + 1}`), " "] : [];
    return element("button", { onclick: () => app.act(() => app.make(name)) }, ...digit, name);
  });
  byId("actions").append(...buttons);
  byId("pad").hidden = byId("arrows").hidden = others.size === app.scene.moves.length;
  return Object.fromEntries(buttons.slice(0, 9).map((button, at) => [at + 1, button.onclick]));
}

/** Fits the page to a game that may have no map, no route, or no way to be played. */
function arrange({ steps, width, names, legend, canPlay }, hasRoute) {
  const hasBoth = hasRoute && canPlay, parts = {
    watch: hasBoth, walk: hasBoth, stage: width, zoom: width, state: names.length, key: legend.length, holdings: false,
    count: hasRoute || canPlay, help: hasRoute || canPlay,
  };
  for (const [id, isShown] of Object.entries(parts)) byId(id).hidden = !isShown;
  for (const part of document.querySelectorAll("[data-needs]")) part.hidden = true;
  if (!width) byId("stage").after(byId("state"));
  document.body.classList.toggle("still", !hasRoute && !canPlay);
  byId("scrub").max = steps.length - 1;
  byId("legs").className = "moves";
  byId("leg-count").textContent = "Moves";
  byId("stride").textContent = `${STRIDE} moves at a time`;
}

const scene = JSON.parse(byId("scene").textContent), hasRoute = scene.steps.length > 1 || scene.hasFault;
arrange(scene, hasRoute);
const app = new StateApp(scene, new Host(scene));
connect(app, arrangeMoves(app));
app.seek(scene.hasFault ? Infinity : 0);
app.setMode(!scene.canPlay || (hasRoute && !app.attempts.isPlaying));
app.host.opened(app);
