// Watching and playing a level of tiles, by the rules of rules.js.

const STEP_TIME = 130, TURN_TIME = 420; // milliseconds
const SLIDE_PACE = 0.35, LONGEST_SLIDE = 7; // in units of one step's time: for each further cell, and for a whole move
const MOST_SAMPLES = 200; // of the values during one slide

/** How long a move is shown, in the time of a single step. */
function lengthOf({ letter, firstStep, stopStep, push }) {
  const cells = Math.max(stopStep - firstStep, push?.length ?? 1);
  return letter === "T" ? TURN_TIME / STEP_TIME : Math.min(1 + (cells - 1) * SLIDE_PACE, LONGEST_SLIDE);
}

class App extends Modes {
  constructor(scene, host) {
    super(scene, new Task(scene.task), host);
    const { level } = this, names = level.split(scene.route), whole = gameAfter(level, names), route = whole.history;
    Object.assign(this, { route, motion: null, played: gameAfter(level, this.attempts.names) });
    // A page that marks an illegal or a losing move opens there.
    this.watched = gameAfter(level, scene.fault === null ? [] : names);
    const legs = scene.legs.map(([, stop, , colour]) => [route[stop - 1].stopStep, scene.colours.indexOf(colour)]);
    this.trail = new Trail(level, whole.steps, legs);
    this.walker = this.played.history.at(-1)?.walker ?? 0;
    this.adviser = new Adviser(level, scene, whole.won ? names : null, host, () => this.showAdvice());
    byId("scrub").max = route.length;
    this.map = new MapCanvas(byId("board"), scene, level, this.view);
    this.legs = new LegList(scene.legs, (moves) => this.visit(moves));
  }

  get game() { return this.isWatching ? this.watched : this.played; }
  get moves() { return this.game.history.length; }
  get outlook() { return this.adviser.outlook; }
  get isSliding() { return Boolean(this.motion?.samples); }

  // Watching

  seek(moves, longest = Infinity) {
    const { watched } = this, goal = clamp(moves, 0, this.route.length), distance = goal - this.moves;
    for (const { letter, walker } of this.route.slice(this.moves, goal)) watched.move(letter, walker);
    while (this.moves > goal) watched.undo();
    this.motion = null;
    if (Math.abs(distance) === 1) {
      const move = this.route[distance > 0 ? goal - 1 : goal];
      this.#animate(move, this.trail.steps.slice(move.firstStep, move.stopStep), distance < 0, longest);
    }
    this.update();
  }

  /** Jumps to a move, and moves the view with the walker. */
  visit(moves) {
    this.view.following = true;
    this.jump(moves);
  }

  jumpByLeg(isForward) {
    const leg = this.scene.legs[this.legs.after(this.moves + Number(isForward))];
    if (leg) this.visit(leg[Number(isForward)]);
  }

  playOrPause() {
    this.due = this.due === null ? performance.now() : null;
    this.seek(this.due !== null && this.moves === this.route.length ? 0 : this.moves);
  }

  /** Makes the moves that are due. A turn or a slide is given longer, so that it can be followed. */
  #advance(now) {
    const pause = 1000 / byId("speed").value, next = this.route[this.moves];
    const count = 1 + Math.floor(Math.min(now - this.due, 100) / pause);
    const time = count * pause * (count === 1 && pause >= 50 && next ? lengthOf(next) : 1);
    this.due = this.moves + count >= this.route.length ? null : Math.max(this.due, now - 100) + time;
    this.seek(this.moves + count, time);
  }

  // Playing

  make(letter) {
    if (this.played.won) return;
    this.refusal = this.played.move(letter, this.walker);
    if (this.refusal) return this.update();
    this.#animate(...this.#lastPlayed(), false);
    this.gameChanged();
  }

  /** Takes back all but so many moves. */
  rewind(moves) {
    const [move, steps] = this.#lastPlayed(), isOne = moves === this.moves - 1;
    this.walker = this.played.history[moves].walker;
    while (this.moves > moves) this.played.undo();
    this.motion = null;
    if (isOne) this.#animate(move, steps, true);
    this.gameChanged();
  }

  /** Starts again, with these moves. */
  replay(names) {
    Object.assign(this, { played: gameAfter(this.level, names), motion: null });
    this.walker = this.played.history.at(-1)?.walker ?? 0;
    this.gameChanged();
  }

  #lastPlayed() {
    const move = this.played.history.at(-1);
    return [move, this.played.steps.slice(move.firstStep)];
  }

  consider() {
    const { played, view } = this, colour = this.scene.colours.indexOf("route");
    this.ownTrail = new Trail(this.level, [...played.steps], [[played.steps.length, colour]]);
    this.adviser.consider(played);
    view.following ||= !view.shows(played.walkers[this.walker]);
  }

  rest() { this.adviser.rest(); }

  choose(walker) {
    if (walker < this.level.starts.length) Object.assign(this, { walker, refusal: null });
    this.update();
  }

  // Showing

  #animate(move, steps, undone, longest = Infinity) {
    this.motion = null;
    if (calm.matches) return;
    const time = Math.min(lengthOf(move) * STEP_TIME, longest);
    const before = undone ? new Map() : this.#formsBefore(move, steps);
    const samples = steps.length > 1 ? this.#samplesDuring(move, steps.length, undone) : null;
    this.motion = { move, steps, undone, time, before, samples, progress: Number(undone), started: performance.now() };
  }

  /** The readouts before the slide that was just made or undone, and after its steps: each, or every so many. */
  #samplesDuring({ letter, walker }, length, undone) {
    const { game } = this, stride = Math.ceil(length / MOST_SAMPLES);
    if (!undone) game.undo();
    const samples = [readoutValues(game)], first = game.steps.length;
    game.afterStep = () => (game.steps.length - first) % stride || samples.push(readoutValues(game));
    game.move(letter, walker);
    game.afterStep = null;
    if (undone) game.undo();
    return samples;
  }

  /** The cells of the move just made: after how many steps each changes, and its form until then. */
  #formsBefore({ letter, walker, push }, steps) {
    const { game, level } = this, before = new Map();
    if (steps.length < 2 && !push) return before;
    const note = (cell, step) => {
      if (!before.has(cell)) before.set(cell, { step, isChanged: game.holds(level.tile(cell).changed, cell) });
    };
    game.undo();
    steps.forEach((step, index) => note(level.beside(step >> 2, step & 3), index + 0.5));
    if (push) note(push.end, steps.length);
    game.move(letter, walker);
    return before;
  }

  update() {
    this.#showHoldings();
    super.update();
  }

  /** During a slide, a value changes as the walker passes into its cell. */
  #showHoldings() {
    const { samples, progress } = this.motion ?? {};
    const values = samples ? samples[Math.round(progress * (samples.length - 1))] : readoutValues(this.game);
    if (values !== this.shownValues) showHoldings(this.scene, this.game, (this.shownValues = values));
  }

  showProgress() {
    const { moves, route } = this, leg = this.legs.after(moves), isOver = moves === route.length && !this.isSliding;
    byId("count").textContent = `Move ${figures(moves)} of ${figures(route.length)}`;
    byId("scrub").value = moves;
    byId("play").textContent = this.due === null ? "Play" : "Pause";
    this.legs.show(leg);
    if (isOver && this.scene.fault !== null) this.say(byId("remarks").textContent, "bad");
    else if (isOver && this.watched.won) this.say(`Won in ${counted(moves)}.`, "good");
    else this.say(leg < 0 ? "" : `Leg ${figures(leg + 1)}: ${this.scene.legs[leg][2]}`, "");
  }

  showStanding() {
    super.showStanding();
    if (this.level.starts.length > 1) byId("count").append(`, walker ${this.walker + 1}`);
  }

  drawFrame(now) {
    if (this.due !== null && now >= this.due) this.#advance(now);
    if (this.motion) this.#moveOn(now);
    const { motion, isWatching, route } = this;
    const walker = isWatching ? route[Math.max(this.moves - 1, 0)]?.walker ?? 0 : this.walker;
    const trail = isWatching ? this.trail : this.ownTrail;
    this.map.draw(this.paints, this.game, { walker, motion, trail, isWatching });
  }

  #moveOn(now) {
    const { motion, isSliding } = this, part = clamp((now - motion.started) / motion.time, 0, 1);
    motion.progress = motion.undone ? 1 - part : part;
    if (part === 1) this.motion = null;
    if (isSliding && part === 1) this.update();
    else if (isSliding) this.#showHoldings();
  }
}

/** Buttons and help are only shown for what the level has. */
function hideUnused({ level, route, scene }) {
  const needs = new Set([...level.letters, level.starts.length > 1 && "walkers"]);
  for (const part of document.querySelectorAll("[data-needs]")) part.hidden = !needs.has(part.dataset.needs);
  byId("last-walker").textContent = level.starts.length;
  byId("holdings").hidden = !level.readouts.length && !level.row_bits.length;
  byId("watch").hidden = byId("walk").hidden = !route.length && scene.fault === null;
}

const scene = JSON.parse(byId("scene").textContent), app = new App(scene, new Host(scene));
const digits = [..."123456789"].map((digit) => [digit, () => app.choose(digit - 1)]);
const letters = [..."TPW"].map((letter) => [letter.toLowerCase(), () => app.make(letter)]);
byId("walker").onclick = () => app.choose((app.walker + 1) % app.level.starts.length);
connect(app, Object.fromEntries([...digits, ...letters]));
hideUnused(app);
app.setMode(!byId("watch").hidden && !app.attempts.isPlaying);
app.host.opened(app);
