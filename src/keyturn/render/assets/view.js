// Which part of the level is in view: zooming, dragging, pinching, and following the walker.

const LARGEST_CELL = 96, READABLE_CELL = 14, CLOSE_CELL = 28, BORDER = 12; // in CSS pixels
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class View {
  constructor(canvas, level, changed) {
    Object.assign(this, { canvas, level, changed, x: 0, y: 0, size: null, following: true, fitted: null });
    this.measure();
    new ResizeObserver(() => (this.measure(), changed())).observe(canvas);
    this.#listen();
  }

  measure() {
    const { canvas, level } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const room = Math.min((this.width - 2 * BORDER) / level.width, (this.height - 2 * BORDER) / level.height);
    this.whole = clamp(room, 1e-6, LARGEST_CELL);
    this.fitted ??= this.whole >= READABLE_CELL;
    this.size = this.fitted ? this.whole : Math.max(this.size ?? CLOSE_CELL, this.whole);
  }

  zoom(factor) {
    this.size = clamp(this.size * factor, this.whole, LARGEST_CELL);
    this.fitted = this.size === this.whole;
    this.changed();
  }

  /** Settles the middle of the view, in cells: near the walker if it is followed, and never off the level. */
  settle([x, y]) {
    const along = (middle, walker, cells, pixels) => {
      const half = (pixels / 2 - BORDER) / this.size;
      if (2 * half >= cells - 1e-6) return cells / 2;
      return clamp(this.following ? clamp(middle, walker - half / 3, walker + half / 3) : middle, half, cells - half);
    };
    this.x = along(this.x, x, this.level.width, this.width);
    this.y = along(this.y, y, this.level.height, this.height);
  }

  #listen() {
    const { canvas } = this, pointers = new Map();
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15);
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    });
    canvas.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return;
      const other = [...pointers.values()].find((pointer) => pointer !== before);
      const spread = (pointer) => Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY) || 1;
      pointers.set(event.pointerId, event);
      if (other) this.zoom(spread(event) / spread(before));
      else if (!this.fitted) this.#drag(event.clientX - before.clientX, event.clientY - before.clientY);
    });
  }

  #drag(right, down) {
    this.x -= right / this.size;
    this.y -= down / this.size;
    this.following = false;
    this.changed();
  }
}
