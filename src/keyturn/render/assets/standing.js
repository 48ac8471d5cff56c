// How a player's game stands, in words: against the optimum, and whether it can still be won.
// A game with its own rules is measured by its cost, and any other by its moves.

const MOVE_WORDS = { U: "go up", D: "go down", L: "go left", R: "go right", T: "turn", P: "press", W: "wait" };

/** Only a proved cost is called the optimum. `winningCost` is that of the page's own route, if it wins. */
function target({ result, winningCost }) {
  if (result?.status === "optimal") return { cost: BigInt(result.cost), words: "the optimum" };
  if (result?.cost) return { cost: BigInt(result.cost), words: "the best route found (not proved optimal)" };
  return winningCost === null ? null : { cost: BigInt(winningCost), words: "the route shown" };
}

function standing(scene, moves, cost, isWon) {
  const mark = target(scene), { result, instruction, hasOwnRules } = scene;
  if (!isWon) {
    if (result?.status === "unsolvable") return "This level cannot be won.";
    if (!mark) return `${instruction}.`;
    return `${instruction}: ${mark.words} ${hasOwnRules ? `costs ${figures(mark.cost)}` : `is ${counted(Number(mark.cost))}`}.`;
  }
  const won = `Won in ${counted(moves)}${cost === BigInt(moves) ? "" : `, at a cost of ${figures(cost)}`}`;
  if (!mark) return `${won}.`;
  if (cost === mark.cost) return `${won}, which equals ${mark.words}.`;
  const less = hasOwnRules ? "less" : "fewer";
  const gap = cost > mark.cost ? `${figures(cost - mark.cost)} more` : `${figures(mark.cost - cost)} ${less}`;
  return `${won}: ${gap} than ${mark.words}, which is ${figures(mark.cost)}.`;
}

/**
 * An outlook in words, and their tone. That a game can be won is only said when a hint is asked for.
 *
 * Its `status` is "winnable", with the `next` move, the cost that is `left`, and whether that `isBest`; or "lost" since
 * the move after the first `back`, with `isSafe` if the state before that is proved winnable; or "unknown" for a `cause`.
 */
function advice({ hasOwnRules }, outlook, wantsHint) {
  if (!outlook) return [wantsHint ? "Searching\u2026" : "", ""];
  if (outlook.status === "refused") return [wantsHint ? "No hints: some things here have no meaning yet." : "", ""];
  if (outlook.status === "unknown") return [`A way to win is not known: ${outlook.cause}.`, wantsHint ? "amber" : "faint"];
  if (outlook.status === "lost") {
    const { back, isSafe } = outlook, when = back ? `after move ${figures(back)}` : "at the start";
    if (back === NONE) return ["No moves win this level, even from the start.", "bad"];
    return [`This game can no longer be won. ${isSafe ? `It could ${when}` : `Whether it could ${when} is not known`}.`, "bad"];
  }
  if (!wantsHint) return ["", "good"];
  const { next, left, isBest } = outlook, most = isBest ? "" : "at most ";
  if (hasOwnRules) return [`Hint: play ${next}. A win costs ${most}${figures(BigInt(left))} more.`, "good"];
  const who = next.length > 1 ? `with walker ${next[0]}, ` : "";
  return [`Hint: ${who}${MOVE_WORDS[next.at(-1)]}. A win is ${most}${counted(left)} away.`, "good"];
}
