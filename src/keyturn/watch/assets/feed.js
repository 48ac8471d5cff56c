// The server's news of the levels, and a level's verdict in words. server.py says what a row holds.

const GONE = "keyturn watch has stopped, so this page is out of date.";
const RETRY_TIME = 500; // milliseconds

/**
 * Calls `changed` with each batch of changes after the one numbered `since`, until the server has gone.
 * A hidden tab stops asking, since a browser keeps only a few connections to one server.
 */
async function followChanges(since, changed) {
  let asking = null;
  document.addEventListener("visibilitychange", () => document.hidden && asking?.abort());
  for (let failures = 0; failures < 2;) { // one may only mean that the page is being left
    if (failures) await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
    if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    const { signal } = (asking = new AbortController());
    const batch = await fetch(`changes?since=${since}`, { signal }).then((answer) => answer.json()).catch(() => null);
    failures = batch || signal.aborted ? 0 : failures + 1;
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

/** The summary, what the last save changed, and the details or the error. */
function verdictOf(row) {
  const { change, error, details } = row, parts = [element("p", {}, ...summaryOf(row))];
  if (change) parts.push(element("p", { className: "change" }, change));
  if (error) parts.push(element("p", { className: "error" }, error));
  else parts.push(element("ul", { className: "details" }, ...details.map((words) => element("li", {}, words))));
  return parts;
}
