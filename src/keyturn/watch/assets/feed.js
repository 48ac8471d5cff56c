// The server's news of the levels, and a level's verdict in words. server.py says what a row holds.

const GONE = "keyturn watch has stopped, so this page is out of date.";

/**
 * Calls `changed` with each batch of changes after the one numbered `since`, until the server has gone.
 * A hidden tab stops asking, since a browser keeps only a few connections to one server.
 */
async function followChanges(since, changed) {
  const toggled = () => new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  let asking = null;
  document.addEventListener("visibilitychange", () => document.hidden && asking?.abort());
  addEventListener("beforeunload", () => asking?.abort());
  for (;;) {
    while (document.hidden) await toggled();
    const { signal } = (asking = new AbortController());
    const batch = await fetch(`changes?since=${since}`, { signal }).then((answer) => answer.json()).catch(() => null);
    if (!batch && !signal.aborted) return;
    if (batch) changed(batch);
    since = batch?.serial ?? since;
  }
}

const levelAddress = (id, route) => `level?id=${id}${route ? `&route=${route}` : ""}`;

/** The stamp and the optimum. While a check runs, those are of its last finding. */
function summaryOf({ stamp, optimum, isChecking, error }) {
  const mark = element("span", { className: `stamp ${isChecking ? "" : stamp}` }, isChecking ? "CHECKING" : stamp);
  return [mark, " ", element("span", { className: isChecking ? "faint" : "optimum" }, error ? "" : optimum)];
}

/** The summary, what the last save changed, and the faults or the error. */
function verdictOf(row) {
  const { change, error, faults } = row, parts = [element("p", {}, ...summaryOf(row))];
  if (change) parts.push(element("p", { className: "change" }, change));
  if (error) parts.push(element("p", { className: "error" }, error));
  else parts.push(element("ul", { className: "faults" }, ...faults.map((words) => element("li", {}, words))));
  return parts;
}
