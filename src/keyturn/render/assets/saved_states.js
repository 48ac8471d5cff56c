// The host of a saved page of a game with its own rules: it plays and advises from the graph of states that it holds.
// state_graph.py says what a node is.

class Host {
  constructor({ graph, digest, moves }) {
    Object.assign(this, { graph, moves, key: digest, numbers: new Map(moves.map((name, number) => [name, number])) });
  }

  opened() {}
  stop() {}

  /** The nodes that the legal ones of these moves pass, their cost, and why the next is not legal. */
  #follow(names) {
    const { nodes, refusals } = this.graph, path = [nodes[0]];
    let cost = 0n;
    for (const name of names) {
      const edge = path.at(-1).edges?.[this.numbers.get(name)];
      if (!Array.isArray(edge)) return { path, cost, refusal: refusals[edge] ?? "the level is already won" };
      path.push(nodes[edge[0]]);
      cost += BigInt(edge[1] ?? 1);
    }
    return { path, cost, refusal: null };
  }

  /** What `playing.view` gives in the server. */
  async view(names) {
    const { path, cost, refusal } = this.#follow(names), node = path.at(-1), line = [];
    for (let each = node; each.parent !== null; each = this.graph.nodes[each.parent]) line.push(each);
    line.reverse();
    const [cells, values] = ["cells", "values"].map((part) => line.flatMap((each) => each[part]));
    return { made: path.length - 1, refusal, cost, won: !node.edges, track: path.map(({ at }) => at), cells, values };
  }

  ask({ names }, answer) {
    const { path } = this.#follow(names), { next, left } = path.at(-1);
    if (left !== undefined) answer({ status: "winnable", way: [this.moves[next]], left, isBest: true });
    else answer({ status: "lost", back: path.findLastIndex((node) => node.left !== undefined), isSafe: true });
  }
}
