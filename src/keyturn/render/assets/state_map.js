// The map of a game with its own rules: the ground, the walker's line, and a layer of pieces for each attribute.

const MOST_ENLARGED = 300, ENLARGED = 18; // pieces of a layer, and their side in CSS pixels, where cells are tiny
const LINE_STEPS = 3000; // before and after the current one

class StateMap {
  constructor(canvas, scene, view) {
    const bytes = Uint8Array.from(atob(scene.cells), (char) => char.charCodeAt(0));
    Object.assign(this, { canvas, scene, view, pen: canvas.getContext("2d"), overview: null });
    this.cells = new Uint16Array(bytes.buffer);
    this.layers = new Map(scene.order.map((layer) => [layer, new Map()]));
  }

  /** Makes a change, and leaves its opposite in its place. Layer 0 is the ground, and look 0 is nothing. */
  swap(change) {
    const [layer, row, column, look] = change, cell = row * this.scene.width + column, pieces = this.layers.get(layer);
    if (row >= this.scene.height || column >= this.scene.width) return; // in play, `draw` may outgrow the page's map
    change[3] = pieces ? pieces.get(cell) ?? 0 : this.cells[cell];
    if (!pieces) [this.cells[cell], this.overview] = [look, null];
    else if (look) pieces.set(cell, look);
    else pieces.delete(cell);
  }

  /** `track` has the walker's cell before the first move and after each, of which `index` are made. */
  draw(paints, track, index, isFaulty) {
    const { canvas, pen, view, scene } = this, ratio = devicePixelRatio, walker = track[index];
    [canvas.width, canvas.height] = [view.width, view.height].map((side) => Math.round(side * ratio));
    view.settle(walker ? [walker[1] + 0.5, walker[0] + 0.5] : [view.x, view.y]);
    this.size = view.scale * ratio;
    pen.translate(Math.round(canvas.width / 2 - view.x * this.size), Math.round(canvas.height / 2 - view.y * this.size));
    if (!view.isDetailed) this.#overview(paints);
    const labels = view.isDetailed ? this.#ground(paints) : [];
    this.#line(paints, track.slice(index, index + LINE_STEPS + 1), 0.22);
    this.#line(paints, track.slice(Math.max(index - LINE_STEPS, 0), index + 1), 0.85);
    for (const label of labels) this.#stamp(paints, ...label);
    for (const pieces of this.layers.values()) {
      for (const [cell, look] of pieces) {
        const [, colour, figure] = scene.looks[look], [row, column] = [Math.floor(cell / scene.width), cell % scene.width];
        if (view.isDetailed || pieces.size <= MOST_ENLARGED) this.#stamp(paints, figure, row, column);
        else this.#fill(paints, colour, row, column);
      }
    }
    if (isFaulty && walker) this.#stamp(paints, scene.fault, ...walker);
  }

  /** Returns the figures of the cells in view, which are drawn over the line. */
  #ground(paints) {
    const { pen, view, scene, size } = this, labels = [];
    const span = (middle, pixels, cells) => [Math.floor, Math.ceil].map((round, end) => (
      clamp(round(middle + (end - 0.5) * pixels / view.scale), 0, cells)));
    const [top, bottom] = span(view.y, view.height, scene.height), [left, right] = span(view.x, view.width, scene.width);
    pen.fillStyle = paints.colours.edge;
    pen.fillRect(left * size - 1, top * size - 1, (right - left) * size + 1, (bottom - top) * size + 1);
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const [ground, , figure] = scene.looks[this.cells[row * scene.width + column]];
        this.#fill(paints, ground, row, column, ground === "wall" ? 0 : 1);
        if (figure.length) labels.push([figure, row, column]);
      }
    }
    return labels;
  }

  #overview(paints) {
    const { pen, size, scene: { width, height, looks } } = this;
    if (this.overview?.paints !== paints) {
      const shades = looks.map(([, colour]) => paints.pixel(colour, 0.45));
      const pixels = new Uint32Array(this.cells).map((look) => shades[look]), image = element("canvas", { width, height });
      image.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width), 0, 0);
      this.overview = { paints, image };
    }
    pen.imageSmoothingEnabled = size < 1;
    pen.drawImage(this.overview.image, 0, 0, width * size, height * size);
  }

  #line(paints, track, globalAlpha) {
    const { pen, size } = this, lineWidth = Math.max(size * 0.11, 2 * devicePixelRatio);
    let isDown = false;
    pen.beginPath();
    for (const at of track) {
      if (at) pen[isDown ? "lineTo" : "moveTo"]((at[1] + 0.5) * size, (at[0] + 0.5) * size);
      isDown = at !== null;
    }
    Object.assign(pen, { strokeStyle: paints.colours.route, lineWidth, lineCap: "round", lineJoin: "round", globalAlpha });
    pen.stroke();
    pen.globalAlpha = 1;
  }

  #fill(paints, colour, row, column, gap = 0) {
    this.pen.fillStyle = paints.colours[colour];
    this.pen.fillRect(column * this.size, row * this.size, this.size - gap, this.size - gap);
  }

  #stamp(paints, figure, row, column) {
    const { size } = this, side = Math.round(this.view.isDetailed ? size : ENLARGED * devicePixelRatio);
    this.pen.drawImage(paints.sprite(figure, side), (column + 0.5) * size - side / 2, (row + 0.5) * size - side / 2);
  }
}
