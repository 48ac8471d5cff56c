// What each button and each key does.

function connectButtons(app) {
  const { view } = app;
  const clicks = {
    "watch": () => app.setMode(true),
    "walk": () => app.setMode(false),
    "first": () => app.jump(0),
    "back": () => app.jump(app.moves - 1),
    "play": () => app.playOrPause(),
    "next": () => app.jump(app.moves + 1),
    "last": () => app.jump(Infinity),
    "zoom-in": () => view.zoom(1.5),
    "zoom-out": () => view.zoom(1 / 1.5),
    "fit": () => view.zoom(0),
    "follow": () => ((view.following = !view.following), app.redraw()),
  };
  for (const [id, click] of Object.entries(clicks)) byId(id).onclick = click;
  const actions = { undo: "undo", restart: "restart", hint: "hint", rescue: "rescue", resume: "undoRestart" };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => app.act(() => app[action]());
  for (const button of document.querySelectorAll("[data-move]")) {
    button.onclick = () => app.act(() => app.make(button.dataset.move));
  }
  byId("scrub").oninput = (event) => app.jump(Number(event.target.value));
  // After a click, Space should play or pause, and not press the same button again. Nor should the list keep the keys.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  const speed = byId("speed");
  speed.onpointerdown = () => speed.addEventListener("change", () => speed.blur(), { once: true });
}

/** `ownKeys` are those that only this kind of game is played with. */
function connectKeyboard(app, ownKeys) {
  const click = (id) => () => byId(id).onclick(), pad = (id) => () => byId(id).click();
  const always = {
    "+": click("zoom-in"), "=": click("zoom-in"), "-": click("zoom-out"), "0": click("fit"), "f": click("follow"),
  };
  const watching = {
    " ": click("play"), "arrowleft": click("back"), "arrowright": click("next"),
    "home": click("first"), "end": click("last"),
    "arrowup": () => app.jumpByLeg(false), "arrowdown": () => app.jumpByLeg(true),
  };
  const playing = {
    arrowup: pad("up"), arrowdown: pad("down"), arrowleft: pad("left"), arrowright: pad("right"), z: click("undo"),
    u: click("undo"), backspace: click("undo"), r: click("restart"), h: click("hint"), b: click("rescue"), ...ownKeys,
  };
  const keptBy = { " ": "button", "arrowup": "select", "arrowdown": "select" }; // when that has the focus
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase(), action = { ...always, ...(app.isWatching ? watching : playing) }[key];
    const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
    if (!action || isBrowsers || keptBy[key] === event.target.localName) return;
    event.preventDefault();
    action();
  });
}

function connect(app, ownKeys) {
  connectButtons(app);
  connectKeyboard(app, ownKeys);
  connectTheme(() => app.repaint());
}
