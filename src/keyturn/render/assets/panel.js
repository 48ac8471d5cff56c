// The words around the map: what is held, the legs, the legend, and how a player's count compares.

const LEGS_A_PAGE = 100, MOST_LINES = 12;
const byId = (id) => document.getElementById(id);
const figures = (number) => number.toLocaleString("en");
const counted = (number) => `${figures(number)} move${number === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children); // strings become text, never markup
  return made;
}

function chip(words, hue) {
  const made = element("span", { className: "chip" }, words);
  made.style.background = `var(--${hue})`;
  return made;
}

function showHoldings(scene, game) {
  const titled = (name, label) => (name === label ? name : `${label}: ${name}`);
  const keys = scene.keys.filter(([name]) => game.held.get(name) > 0).map(([name, shown, label, hue]) => {
    const count = game.held.get(name);
    return chip(titled(shown, label) + (count > 1 ? ` \u00d7${count}` : ""), hue);
  });
  const channels = scene.channels.filter(([name]) => game.channels.has(name));
  const turned = (noun, lines) => {
    if (lines.size > MOST_LINES) return [chip(`${figures(lines.size)} ${noun}s`, "amber")];
    return [...lines].sort((one, other) => one - other).map((line) => chip(`${noun} ${line}`, "amber"));
  };
  const groups = [
    ["Keys:", keys.length || !game.level.keyNames.size ? keys : [element("span", {}, "none")]],
    ["On:", channels.map(([, shown, label, hue]) => chip(titled(shown, label), hue))],
    ["Turned:", [...turned("row", game.rows), ...turned("column", game.columns)]],
  ];
  const shown = groups.filter(([, chips]) => chips.length);
  byId("holdings").replaceChildren(...shown.flatMap(([title, chips]) => [element("span", {}, title), ...chips]));
}

function showLegend(scene, paints) {
  byId("legend").replaceChildren(...scene.legend.map(([ground, figure, words]) => {
    const tile = [{ path: `M0 0h${CELL}v${CELL}H0z`, fill: ground }, ...figure];
    return element("li", {}, paints.image(tile, Math.ceil(26 * devicePixelRatio)), words);
  }));
}

/** Lists the legs around the current one, however many there are. */
class LegList {
  constructor(legs, seek) {
    Object.assign(this, { legs, seek, first: null, current: null, list: byId("legs") });
  }

  show(current) {
    if (current === this.current) return;
    const first = Math.max(Math.floor(current / LEGS_A_PAGE) - 1, 0) * LEGS_A_PAGE, { list } = this;
    if (first !== this.first) {
      const listed = this.legs.slice(first, first + 3 * LEGS_A_PAGE);
      list.replaceChildren(...listed.map((leg, at) => this.#item(leg, first + at)));
    }
    Object.assign(this, { first, current });
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const item = list.children[current - first];
    if (!item) return;
    item.firstChild.setAttribute("aria-current", "step");
    list.scrollTop = clamp(list.scrollTop, item.offsetTop + 2 * item.offsetHeight - list.clientHeight, item.offsetTop);
  }

  #item([, stop, words, colour], index) {
    const number = element("b", {}, `${index + 1}`);
    number.style.borderColor = `var(--${colour})`;
    return element("li", {}, element("button", { onclick: () => this.seek(stop) }, number, words));
  }
}

/** Only a proved count is called the optimum. `shown` is the length of the page's own route, if that wins. */
function target(result, shown) {
  if (result?.status === "optimal") return { moves: result.moves, words: "the optimum" };
  if (result?.status === "limit" && result.upper_bound !== null) {
    return { moves: result.upper_bound, words: "the best route found (not proved shortest)" };
  }
  return shown === null ? null : { moves: shown, words: "the route shown" };
}

function standing(game, result, shown) {
  const mark = target(result, shown), moves = game.history.length;
  if (!game.won) {
    if (result?.status === "unsolvable") return "This level cannot be won.";
    const goal = game.level.goal === "exit" ? "Reach the exit" : "Collect a key of every name";
    return mark ? `${goal}: ${mark.words} is ${counted(mark.moves)}.` : `${goal}.`;
  }
  if (!mark) return `Won in ${counted(moves)}.`;
  if (moves === mark.moves) return `Won in ${counted(moves)}, which equals ${mark.words}.`;
  const gap = `${figures(Math.abs(moves - mark.moves))} ${moves > mark.moves ? "more" : "fewer"}`;
  return `Won in ${counted(moves)}: ${gap} than ${mark.words}, which is ${figures(mark.moves)}.`;
}
