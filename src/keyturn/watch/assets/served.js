// The host of a level's page under `keyturn watch`: the server gives hints and makes the moves of rules in Python.
// When the level is saved the page loads again, and takes its view and its player's moves along.

class Host {
  #asking = null;
  #looks = new Map(); // the number in the scene of each look that the server has sent, by its JSON

  constructor(scene) {
    const { row, route } = scene.served;
    Object.assign(this, { scene, row, route, key: `${location.pathname} ${row.id}` });
  }

  opened(app) {
    const { id, version } = this.row, kept = stored("sessionStorage", `view ${this.key}`);
    this.#restore(app, kept.read());
    addEventListener("pagehide", () => {
      const { x, y, size, fitted, following } = app.view;
      kept.write({ view: { x, y, size, fitted, following }, route: this.route, moves: app.isWatching ? app.moves : 0 });
    });
    byId("title").prepend(element("a", { href: "./" }, "All levels"), " / ");
    document.querySelector("header").append(element("p", { id: "alarm", className: "error", hidden: true }));
    document.querySelector("aside").prepend(element("section", { id: "verdict" }));
    this.#showVerdict(this.row);
    followChanges(this.scene.served.serial, ({ rows, order }) => {
      const row = rows.find((each) => each.id === id);
      if (row) this.#showVerdict(row);
      if (!order.includes(id)) this.#alarm("This level is no longer in the project.");
      if (row && row.version !== version) location.reload();
    }).then(() => this.#alarm(GONE));
  }

  #restore(app, kept) {
    if (!kept) return;
    Object.assign(app.view, kept.view).measure();
    if (app.isWatching && kept.route === this.route && this.route !== "soft-lock") app.jump(kept.moves);
  }

  /** An error stands in the header, where it is in sight on any screen. The level is then its last good version. */
  #showVerdict(row) {
    const shown = row.routes.some(([route]) => route === this.route) ? this.route : row.routes[0]?.[0];
    const links = row.routes.map(([route, words]) => element("a", {
      href: levelAddress(row.id, route), ariaCurrent: route === shown, onclick: () => app.setMode(true),
    }, words));
    const routes = element("p", { id: "routes", hidden: links.length < 2 }, ...links);
    byId("verdict").replaceChildren(element("h2", {}, "Verdict"), ...verdictOf(row).filter((part) => !part.matches(".error")), routes);
    this.#alarm(row.error);
  }

  #alarm(textContent) { Object.assign(byId("alarm"), { textContent, hidden: !textContent }); }

  async #post(path, names, fields, signal) {
    const query = new URLSearchParams({ id: this.row.id, version: this.row.version, route: this.route, ...fields });
    const answer = await fetch(`${path}?${query}`, { method: "POST", body: names.join(" "), signal }).catch(() => null);
    if (!answer?.ok) throw new Error(answer ? await answer.text() : "keyturn watch has stopped");
    return answer.json();
  }

  /** A quick answer comes first and, if that proves too little, a patient one. */
  async ask({ names, safe }, answer) {
    const { signal } = (this.#asking = new AbortController());
    for (const patient of [0, 1]) {
      const failure = (error) => ({ status: "unknown", cause: error.message });
      const found = await this.#post("outlook", names, { safe, patient }, signal).catch(failure);
      if (signal.aborted) return;
      if (patient || found.status !== "unknown") answer(found);
      if (found.isBest || found.isSafe) return;
    }
  }

  stop() { this.#asking?.abort(); }

  async view(names) {
    const view = await this.#post("view", names, {}), { looks } = this.scene;
    for (const change of view.cells.filter(([, , , look]) => look)) {
      const look = view.looks[change[3]], key = JSON.stringify(look);
      if (!this.#looks.has(key)) this.#looks.set(key, looks.push(JSON.parse(key)) - 1);
      change[3] = this.#looks.get(key);
    }
    return view;
  }
}
