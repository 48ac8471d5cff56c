// The map on its canvas. Only what is in view is drawn, so a frame costs the same on any size of level.

const SMALLEST_FIGURE = 9; // CSS pixels; below it a cell is only its colour

class Board {
  constructor(canvas, scene, level, view) {
    Object.assign(this, { canvas, scene, level, view, pen: canvas.getContext("2d") });
    this.reached = scene.reached && bytesOf(scene.reached);
    this.shifts = new Int8Array(bytesOf(scene.shifts).buffer);
    this.ground = document.createElement("canvas");
  }

  /** `motion` is a move and how far along it is; `route` is all the scene's moves, or null for a player's own. */
  draw(paints, game, { walker, motion, route }) {
    Object.assign(this, { paints, game, motion });
    const places = game.walkers.map((cell, number) => this.#placeOf(cell, number));
    this.view.settle(places[walker]);
    this.#frame();
    this.#drawGround();
    if (this.isDetailed) this.#eachCell((cell, x, y) => this.#drawFloor(cell, x, y));
    this.#drawTurnedLines();
    this.#drawRoute(route);
    if (this.isDetailed) this.#eachCell((cell, x, y) => this.#drawThing(cell, x, y));
    this.#drawMarks(route);
    places.forEach((place, number) => this.#drawWalker(place, number, number === walker));
  }

  /** Works in the screen's own pixels, with a whole number of them to a cell, so that edges are sharp. */
  #frame() {
    const { canvas, view, level } = this, ratio = devicePixelRatio;
    const [width, height] = [view.width, view.height].map((side) => Math.max(Math.round(side * ratio), 1));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.isDetailed = view.size >= SMALLEST_FIGURE;
    const size = (this.size = this.isDetailed ? Math.floor(view.size * ratio) : view.size * ratio);
    this.left = Math.round(width / 2 - view.x * size);
    this.top = Math.round(height / 2 - view.y * size);
    const span = (from, pixels, cells) =>
      [Math.floor(-from / size), Math.ceil((pixels - from) / size)].map((at) => clamp(at, 0, cells));
    this.columns = span(this.left, width, level.width);
    this.rows = span(this.top, height, level.height);
    this.pen.clearRect(0, 0, width, height);
  }

  #centre(cell) { return [this.level.column(cell) + 0.5, this.level.row(cell) + 0.5]; }
  #onScreen([x, y]) { return [this.left + x * this.size, this.top + y * this.size]; }

  #placeOf(cell, walker) {
    if (this.motion?.move.walker !== walker) return this.#centre(cell);
    const { move, progress } = this.motion, [from, to] = [this.#centre(move.origin), this.#centre(move.entered)];
    return from.map((part, axis) => part + (to[axis] - part) * progress);
  }

  #eachCell(visit) {
    for (let row = this.rows[0]; row < this.rows[1]; row++) {
      for (let column = this.columns[0]; column < this.columns[1]; column++) {
        visit(row * this.level.width + column, this.left + column * this.size, this.top + row * this.size);
      }
    }
  }

  /** A pixel for each cell in view, or for a sample of them, stretched over the canvas. */
  #drawGround() {
    const { level, paints, pen, rows, columns, size, reached } = this;
    const stride = size < 0.5 ? Math.floor(1 / size) | 1 : 1;
    const [width, height] = [columns, rows].map(([first, stop]) => Math.ceil((stop - first) / stride));
    if (!width || !height) return;
    const shades = this.scene.looks.map((look, kind) => paints.pixel(this.#shadeOf(look, level.tiles[kind])));
    const [floor, unreached] = [paints.pixel("floor"), paints.pixel(this.isDetailed ? "floor" : "room")];
    const image = new ImageData(width, height), pixels = new Int32Array(image.data.buffer);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0, cell = (rows[0] + y * stride) * level.width + columns[0]; x < width; x++, cell += stride) {
        const shade = shades[level.cells[cell]];
        pixels[at++] = reached && !reached[cell] && shade === floor ? unreached : shade;
      }
    }
    Object.assign(this.ground, { width, height }).getContext("2d").putImageData(image, 0, 0);
    const sides = [columns, rows].map(([first, stop]) => (stop - first) * size);
    const box = [...this.#onScreen([columns[0], rows[0]]), ...sides];
    pen.imageSmoothingEnabled = size < 2;
    pen.drawImage(this.ground, ...box);
    Object.assign(pen, { strokeStyle: paints.colours.edge, lineWidth: 1, imageSmoothingEnabled: true });
    pen.strokeRect(...box);
  }

  #shadeOf(look, tile) {
    if (this.isDetailed || tile.type === "wall" || tile.type === "floor") return look.ground;
    return tile.type !== "room" ? look.hue : tile.opening === "none" ? "wall" : "floor";
  }

  #drawFloor(cell, x, y) {
    const { level, pen, paints, size } = this, { type } = level.tile(cell);
    if (type === "wall") return;
    if (type === "room") {
      this.#drawRoom(cell, x, y);
    } else {
      pen.fillStyle = paints.colours.edge;
      pen.fillRect(x, y, size, 0.5);
      pen.fillRect(x, y, 0.5, size);
    }
    if (this.reached && !this.reached[cell]) pen.drawImage(paints.sprite(this.scene.marks.unreached, size), x, y);
  }

  #drawRoom(cell, x, y) {
    const { level, pen, paints, size, motion } = this, [figure] = this.scene.looks[level.cells[cell]].figures;
    const image = paints.sprite(figure, size, Number(this.game.isTurned(cell)));
    const pivot = motion?.move.letter === "T" ? motion.move.origin : null;
    if (pivot === null || (level.row(cell) === level.row(pivot)) === (level.column(cell) === level.column(pivot))) {
      pen.drawImage(image, x, y);
      return;
    }
    pen.save();
    pen.translate(x + size / 2, y + size / 2);
    pen.rotate(((motion.progress - Number(!motion.undone)) * Math.PI) / 2);
    pen.drawImage(image, -size / 2, -size / 2);
    pen.restore();
  }

  /** A band along each turned row and column, with a pointer at the edge. */
  #drawTurnedLines() {
    const { pen, game, level, size, left, top } = this, tip = 9 * devicePixelRatio, half = Math.min(tip, size) * 0.7;
    const mark = (lines, [first, stop], origin, across, length, point) => {
      for (const line of lines) {
        if (line < first || line >= stop) continue;
        const from = origin + line * size, middle = from + size / 2, edge = Math.max(across - tip * 1.4, 0);
        pen.globalAlpha = this.isDetailed ? 0.16 : 0.06;
        pen.fillRect(...point(from, across), ...point(size, length * size));
        pen.globalAlpha = 1;
        pen.beginPath();
        const corners = [[middle - half, edge], [middle + half, edge], [middle, edge + tip]];
        for (const corner of corners) pen.lineTo(...point(...corner));
        pen.fill();
      }
    };
    pen.fillStyle = this.paints.colours.amber;
    mark(game.columns, this.columns, left, top, level.height, (along, across) => [along, across]);
    mark(game.rows, this.rows, top, left, level.width, (along, across) => [across, along]);
  }

  #drawRoute(route) {
    const { pen, game, motion } = this, done = game.history.length - Number(Boolean(motion && !motion.undone));
    const thinnest = (this.isDetailed ? 1 : 2) * devicePixelRatio;
    const lineWidth = Math.max((route ? this.scene.stroke : 0.1) * this.size, thinnest);
    Object.assign(pen, { lineWidth, lineCap: "round", lineJoin: "round" });
    if (!route) return this.#stroke(game.history, 0, done, "route", 0.6, null);
    for (const [start, stop, , colour] of this.scene.legs) {
      this.#stroke(route, Math.max(start, done), stop, colour, this.isDetailed ? 0.3 : 0.6, this.shifts);
      this.#stroke(route, start, Math.min(stop, done), colour, 1, this.shifts);
    }
  }

  #stroke(moves, start, stop, colour, alpha, shifts) {
    const { pen, level, rows, columns } = this;
    const point = (cell, at) =>
      this.#onScreen(this.#centre(cell).map((part, axis) => part + (shifts?.[at + axis] ?? 0) / 100));
    let path = null;
    for (let index = start; index < stop; index++) {
      const { origin, entered } = moves[index], row = level.row(origin), column = level.column(origin);
      const isInView = row >= rows[0] - 1 && row <= rows[1] && column >= columns[0] - 1 && column <= columns[1];
      if (origin === entered || !isInView) continue;
      path ??= new Path2D();
      const isJoined = moves[index - 1]?.entered === origin;
      path.moveTo(...point(origin, isJoined ? 4 * index - 2 : 4 * index));
      path.lineTo(...point(origin, 4 * index));
      path.lineTo(...point(entered, 4 * index + 2));
    }
    if (!path) return;
    Object.assign(pen, { strokeStyle: this.paints.colours[colour], globalAlpha: alpha });
    pen.stroke(path);
    pen.globalAlpha = 1;
  }

  #drawThing(cell, x, y) {
    const { level, scene } = this, tile = level.tile(cell);
    if (tile.exit && level.goal === "exit") this.pen.drawImage(this.paints.sprite(scene.marks.exit, this.size), x, y);
    if (tile.type === "wall" || tile.type === "floor" || tile.type === "room") return;
    const figure = scene.looks[level.cells[cell]].figures[Number(this.#isChanged(tile, cell))];
    this.pen.drawImage(this.paints.sprite(figure, this.size), x, y);
  }

  #isChanged(tile, cell) {
    const { game } = this;
    if (tile.type === "key") return game.taken.has(cell);
    if (tile.type === "door" && tile.spends) return game.opened.has(game.lock(cell));
    if (tile.type === "door") return game.held.get(tile.name) >= tile.needs;
    if (tile.type === "switch") return (tile.channels ?? []).every((name) => game.channels.has(name));
    return tile.type === "gate" && game.channels.has(tile.name);
  }

  #drawMarks(route) {
    const { scene, level } = this;
    level.starts.forEach((cell, walker) => this.#stamp(scene.starts[walker], this.#centre(cell)));
    if (!this.isDetailed && route?.length && level.goal === "exit" && level.tile(route.at(-1).end).exit) {
      this.#stamp(scene.marks.exit, this.#centre(route.at(-1).end));
    }
    for (const cell of scene.blockers) this.#stamp(scene.marks.blocker, this.#centre(cell));
    if (route && scene.fault !== null) this.#stamp(scene.marks.fault, this.#centre(scene.fault));
  }

  #drawWalker(place, number, isChosen) {
    const disc = "M8 20a12 12 0 1 0 24 0a12 12 0 1 0 -24 0";
    const face = this.game.walkers.length > 1
      ? { text: `${number + 1}`, fill: "paper", size: 14, x: 20, y: 20 }
      : { path: "M16.5 17v2M23.5 17v2M16.5 24q3.5 2.5 7 0", stroke: "paper", width: 2.2 };
    this.#stamp([{ path: disc, fill: isChosen ? "ink" : "faint", stroke: "paper", width: 2 }, face], place);
  }

  /** A figure that stays large enough to see at any zoom. */
  #stamp(figure, place) {
    const size = this.isDetailed ? this.size : 22 * devicePixelRatio, [x, y] = this.#onScreen(place);
    if (x < -size || y < -size || x > this.canvas.width + size || y > this.canvas.height + size) return;
    this.paints.draw(this.pen, figure, x - size / 2, y - size / 2, size);
  }
}
