// The page's two modes, watching the route and playing the level, as far as every kind of game has them in common.
//
// A subclass gives `moves`, `played`, `outlook`, `seek`, `make`, `rewind`, `replay`, `consider`, `rest`, `showProgress`
// and `drawFrame`. `host` is where the page came from: a saved file, or the server of `keyturn watch`.

const RESTART_IN_MIND = 5; // moves after a restart in which a button offers to take it back

class Modes {
  constructor(scene, level, host) {
    Object.assign(this, { scene, level, host, isWatching: true, due: null, frame: null });
    Object.assign(this, { refusal: null, wantsHint: false, attempts: new Attempts(host.key) });
    this.view = new View(byId("board"), level, () => this.redraw());
  }

  repaint() {
    this.paints = new Paints(this.scene.colours);
    showLegend(this.scene, this.paints);
    this.redraw();
  }

  setMode(isWatching) {
    Object.assign(this, { isWatching, due: null, motion: null, refusal: null });
    for (const id of ["transport", "told", "watch-help"]) byId(id).hidden = !isWatching;
    for (const id of ["controls", "outlook", "own", "walk-help"]) byId(id).hidden = isWatching;
    document.body.classList.toggle("playing", !isWatching);
    byId("watch").setAttribute("aria-pressed", isWatching);
    byId("walk").setAttribute("aria-pressed", !isWatching);
    this.attempts.setPlaying(!isWatching);
    if (isWatching) this.rest();
    else this.consider();
    this.update();
  }

  // Watching

  jump(moves) {
    this.due = null;
    this.seek(moves);
  }

  // Playing

  /** Every action of the player goes through this, so that a game whose moves take time can keep them in order. */
  act(action) { action(); }

  /** Takes back a move or, before the first, a restart. */
  undo() {
    if (this.moves) this.rewind(this.moves - 1);
    else this.undoRestart();
  }

  restart() {
    this.attempts.giveUp();
    this.replay([]);
  }

  undoRestart() {
    if (this.attempts.earlier.length) this.replay(this.attempts.earlier.pop());
  }

  hint() {
    this.wantsHint = !this.played.won;
    this.showAdvice();
  }

  /** Undoes the moves after which the game is known to be lost. */
  rescue() {
    const { back = NONE } = this.outlook ?? {};
    if (back !== NONE) this.rewind(back);
  }

  /** To be called once the player has changed the game. */
  gameChanged() {
    Object.assign(this, { wantsHint: false, refusal: null });
    this.attempts.record(this.played.names);
    this.consider();
    this.update();
  }

  // Showing

  update() {
    if (this.isWatching) this.showProgress();
    else this.showStanding();
    this.redraw();
  }

  showStanding() {
    const { played, refusal, moves, attempts } = this, canReturn = attempts.earlier.length > 0;
    const isWon = played.won && !this.isSliding, unplayed = attempts.names.length - moves;
    byId("count").textContent = counted(moves);
    byId("undo").disabled = !moves && !canReturn;
    byId("restart").disabled = !moves;
    byId("hint").disabled = played.won;
    byId("resume").hidden = !canReturn || played.won || moves > RESTART_IN_MIND;
    byId("own-route").textContent = played.route || "none yet";
    if (refusal) this.say(`Not allowed: ${refusal}.`, "bad");
    else if (unplayed > 0) this.say(`The level has changed: your last ${counted(unplayed)} cannot be played.`, "amber");
    else this.say(standing(this.scene, moves, played.cost, isWon), isWon ? "good" : "");
    this.showAdvice();
  }

  showAdvice() {
    const { outlook } = this, { back = NONE } = outlook ?? {};
    const [textContent, className] = advice(this.scene, outlook, this.wantsHint);
    Object.assign(byId("advice"), { textContent, className });
    Object.assign(byId("rescue"), { hidden: back === NONE, textContent: `Undo ${counted(this.moves - back)}` });
  }

  say(textContent, className) { Object.assign(byId("message"), { textContent, className }); }

  redraw() { this.frame ??= requestAnimationFrame(() => this.#draw(performance.now())); }

  #draw(now) {
    this.drawFrame(now);
    const { pointedAt, following } = this.view;
    byId("position").textContent = pointedAt ? `row ${pointedAt[0]}, column ${pointedAt[1]}` : "";
    byId("follow").setAttribute("aria-pressed", following);
    this.frame = null;
    if (this.motion || this.due !== null) this.redraw();
  }
}
