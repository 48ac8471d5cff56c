// The words around the map: the variables and what is held, and the legs.

const LEGS_A_PAGE = 100, MOST_LINES = 12;
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

function chip(words, hue) {
  const made = element("span", { className: "chip" }, words);
  made.style.background = `var(--${hue})`;
  return made;
}

/** The rows or the columns whose flags are set. */
const turnedLines = (game, bits) => [...bits.keys()].filter((line) => game.values[bits[line]]);

const readoutValues = (game) => game.task.readouts.map(([, , program]) => Number(game.value(program, 0)));

/** `values` are those of the readouts, which lag behind the game during a slide. */
function showHoldings(scene, game, values) {
  const { task } = game, readouts = task.readouts.map(([sort], at) => {
    const [words, hue] = scene.chips[at];
    return { sort, words, hue, value: values[at] };
  }).filter(({ sort, value }) => value > 0 || sort === "variable");
  readouts.sort((one, other) => inOrder(one.words, other.words));
  const ofSort = (wanted) => readouts.filter(({ sort }) => sort === wanted);
  const above0 = (sort) => ofSort(sort)
    .map(({ words, hue, value }) => chip(words + (value > 1 ? ` \u00d7${figures(value)}` : ""), hue));
  const turned = (noun, bits) => {
    const lines = turnedLines(game, bits);
    if (lines.length > MOST_LINES) return [chip(`${figures(lines.length)} ${noun}s`, "amber")];
    return lines.map((line) => chip(`${noun} ${line}`, "amber"));
  };
  const held = above0("key");
  const groups = [
    ["Variables:", ofSort("variable").map(({ words, hue, value }) => chip(`${words} = ${figures(value)}`, hue))],
    ["Keys:", held.length || !task.readouts.some(([sort]) => sort === "key") ? held : [element("span", {}, "none")]],
    ["On:", above0("channel")],
    ["Turned:", [...turned("row", task.row_bits), ...turned("column", task.column_bits)]],
  ];
  const shown = groups.filter(([, chips]) => chips.length);
  byId("holdings").replaceChildren(...shown.flatMap(([title, chips]) => [element("span", {}, title), ...chips]));
}

/** Lists the legs around the current one, however many there are, with a button for those on either side. */
class LegList {
  constructor(legs, seek) {
    Object.assign(this, { legs, seek, first: null, current: null, items: [], list: byId("legs") });
    byId("leg-count").textContent = `${figures(legs.length)} leg${legs.length === 1 ? "" : "s"}`;
  }

  /** The leg that has the last of so many moves, or NONE if there are no legs. */
  after(moves) {
    let [low, high] = [0, this.legs.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = this.legs[middle][1] < moves ? [middle + 1, high] : [low, middle];
    }
    return high;
  }

  show(current) {
    if (current === this.current) return;
    this.current = current;
    this.#scrollTo(current);
  }

  #scrollTo(leg) {
    const first = Math.max(Math.floor(leg / LEGS_A_PAGE) - 1, 0) * LEGS_A_PAGE, { list, legs } = this;
    if (first !== this.first) {
      const stop = Math.min(first + 3 * LEGS_A_PAGE, legs.length);
      Object.assign(this, { first, items: legs.slice(first, stop).map((each, at) => this.#item(each, first + at)) });
      const [before, after] = [this.#more(first, "earlier", first - 1), this.#more(legs.length - stop, "more", stop)];
      list.replaceChildren(...before, ...this.items, ...after);
    }
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.items[this.current - first]?.firstChild.setAttribute("aria-current", "step");
    const item = this.items[leg - first];
    if (!item) return;
    list.scrollTop = clamp(list.scrollTop, item.offsetTop + 2 * item.offsetHeight - list.clientHeight, item.offsetTop);
  }

  #more(count, word, nearest) {
    const properties = { className: "more", onclick: () => this.#scrollTo(nearest) };
    return count ? [element("li", {}, element("button", properties, `${figures(count)} ${word}`))] : [];
  }

  #item([, stop, words, colour], index) {
    const number = element("b", {}, `${index + 1}`);
    number.style.borderColor = `var(--${colour})`;
    return element("li", {}, element("button", { onclick: () => this.seek(stop) }, number, words));
  }
}
