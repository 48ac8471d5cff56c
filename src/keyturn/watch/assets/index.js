// The list of a project's levels.

const MOST_LATEST = 3; // levels that are named as changed by the last save
const TALLIES = [["PASS", "passed", "good"], ["FAIL", "failed", "bad"], ["LIMIT", "not proved", "amber"],
  ["BROKEN", "broken", "bad"], ["CHECKING", "being checked", "faint"]];
const cards = new Map(); // by the level's number: its row, and its elements

function showCard(row) {
  const made = () => ({ item: element("li"), picture: element("img", { alt: "", loading: "lazy" }) });
  const { item, picture } = cards.get(row.id) ?? made(), link = element("a", row.version ? { href: levelAddress(row.id) } : {});
  if (row.version && row.version !== cards.get(row.id)?.row.version) picture.src = `thumbnail?id=${row.id}&version=${row.version}`;
  link.append(...(row.version ? [picture] : []), element("strong", {}, row.name), ...verdictOf(row));
  item.replaceChildren(link);
  item.classList.toggle("passes", row.stamp === "PASS" && !row.isChecking);
  item.classList.toggle("broken", row.stamp === "BROKEN");
  cards.set(row.id, { row, item, picture });
}

function showTally(rows) {
  const tallies = TALLIES.flatMap(([stamp, words, className]) => {
    const count = rows.filter((row) => (row.isChecking ? "CHECKING" : row.stamp) === stamp).length;
    return count ? [", ", element("span", { className }, `${figures(count)} ${words}`)] : [];
  });
  byId("tally").replaceChildren(...(rows.length ? tallies.slice(1) : ["No levels yet"]));
}

/** The last save's levels stand at the top too, since their cards may be out of sight. Those that it altered go first. */
function showLatest(listed) {
  const save = listed.reduce((most, { row }) => Math.max(most, row.save), 1);
  for (const { row, item } of listed) item.classList.toggle("latest", row.save === save);
  const rows = listed.map(({ row }) => row).filter((row) => row.save === save);
  rows.sort((one, other) => other.isAltered - one.isAltered);
  const lines = rows.slice(0, rows[0]?.error ? 1 : MOST_LATEST).map((row) => element(
    "li", {}, element("a", row.version ? { href: levelAddress(row.id) } : {}, row.name), " ", ...summaryOf(row), " ",
    element("span", { className: row.error ? "error" : "change" }, row.error || row.change),
  ));
  const more = rows.length - lines.length;
  if (more) lines.push(element("li", { className: "faint" }, `and ${figures(more)} more`));
  byId("latest").replaceChildren(...lines);
}

function show({ rows, order, remarks }) {
  rows.forEach(showCard);
  const listed = order.map((id) => cards.get(id)), list = byId("levels"), shown = [...list.children];
  const isListed = shown.length === listed.length && listed.every(({ item }, at) => item === shown[at]);
  if (!isListed) list.replaceChildren(...listed.map(({ item }) => item));
  showTally(listed.map(({ row }) => row));
  showLatest(listed);
  byId("remarks").replaceChildren(...remarks.map(([words, isFault]) => element("li", { className: isFault ? "bad" : "amber" }, words)));
}

connectTheme(() => {});
byId("filter").onclick = () => byId("filter").setAttribute("aria-pressed", document.body.classList.toggle("filtered"));
followChanges(-1, show).then(() => byId("latest").replaceChildren(element("li", { className: "bad" }, GONE)));
