// A drawing that can be dragged and zoomed. The wheel alone still scrolls the page.

const LARGEST_FIT = 1.5;
const LARGEST_ZOOM = 5;
/** The scale at which labels read well, and that below which a drawing opens on a part of itself. */
const READABLE = 0.8;
const UNREADABLE = 0.55;
const DRAG_THRESHOLD = 4;

class Viewport {
  #draw;
  #drawnFor = "";
  #size = { width: 1, height: 1 };
  #view = { x: 0, y: 0, scale: 1 };

  /** `draw` gets the room there is, whenever that changes, and returns the size of what it put in `content`. */
  constructor(label, focus, keydown, draw) {
    this.content = svg("g");
    this.canvas = svg("svg", { tabindex: 0, role: "application", "aria-label": label, keydown }, this.content);
    const button = (text, name, click) => html("button", { title: name, "aria-label": name, click }, text);
    const buttons = html(
      "div",
      { class: "zoom switcher" },
      button("−", "Zoom out", () => this.#zoom(1 / 1.5)),
      button("+", "Zoom in", () => this.#zoom(1.5)),
      button("Fit", "Show all of it", () => this.#fit()),
    );
    this.element = html("div", { class: "viewport" }, this.canvas, buttons);
    this.#listen(focus);

    this.#draw = draw;
    new ResizeObserver(() => this.#refresh()).observe(this.element);
  }

  /** Draws for the first time. `points` gives what to start on if the whole is too large to read. */
  open(points) {
    this.#refresh();
    if (this.#fittingScale() < UNREADABLE) this.reveal(points(), READABLE);
  }

  #refresh() {
    const room = this.#room();
    if (!room.width || !room.height || this.#drawnFor === `${room.width} ${room.height}`) return;
    this.#drawnFor = `${room.width} ${room.height}`;
    this.#size = this.#draw(room);
    this.#fit();
  }

  #room() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  #fittingScale() {
    const room = this.#room();
    return Math.min(room.width / this.#size.width, room.height / this.#size.height, LARGEST_FIT);
  }

  #fit() {
    this.#centre({ x: this.#size.width / 2, y: this.#size.height / 2 }, this.#fittingScale());
  }

  #centre(point, scale) {
    const { width, height } = this.#room();
    this.#move({ x: width / 2 - point.x * scale, y: height / 2 - point.y * scale, scale });
  }

  #move(view) {
    this.#view = view;
    this.content.setAttribute("transform", `translate(${view.x} ${view.y}) scale(${view.scale})`);
    this.canvas.classList.toggle("close", view.scale > LARGEST_FIT);
  }

  #zoom(factor, at = { x: this.#room().width / 2, y: this.#room().height / 2 }) {
    const { x, y, scale: old } = this.#view;
    const scale = Math.min(Math.max(old * factor, this.#fittingScale()), LARGEST_ZOOM);
    this.#move({ x: at.x - ((at.x - x) * scale) / old, y: at.y - ((at.y - y) * scale) / old, scale });
  }

  /** Brings `points` into view, at no less than the scale `readable` if they fit at that. */
  reveal(points, readable = 0) {
    if (!points.length) return;
    const [room, { x, y, scale: old }, margin] = [this.#room(), this.#view, 120];
    const [left, right] = [least(points, (it) => it.x), most(points, (it) => it.x)];
    const [top, bottom] = [least(points, (it) => it.y), most(points, (it) => it.y)];
    const fitting = Math.min(room.width / (right - left + margin), room.height / (bottom - top + margin));
    const scale = Math.max(Math.min(Math.max(old, readable), fitting), this.#fittingScale());
    const isInView =
      x + left * old > 0 && x + right * old < room.width && y + top * old > 0 && y + bottom * old < room.height;
    if (!isInView || scale > old) this.#centre({ x: (left + right) / 2, y: (top + bottom) / 2 }, scale);
  }

  #listen(focus) {
    let [grip, hasDragged] = [null, false];
    const listeners = {
      pointerdown: ({ clientX, clientY }) => {
        [grip, hasDragged] = [{ clientX, clientY, ...this.#view }, false];
      },
      pointermove: ({ clientX, clientY, buttons, pointerId }) => {
        if (!grip || buttons !== 1) return;
        const [dx, dy] = [clientX - grip.clientX, clientY - grip.clientY];
        if (!hasDragged && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
        hasDragged = true;
        this.canvas.setPointerCapture(pointerId);
        this.#move({ x: grip.x + dx, y: grip.y + dy, scale: grip.scale });
      },
      pointerup: () => (grip = null),
      click: () => hasDragged || focus.choose(null),
      wheel: (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        const { left, top } = this.canvas.getBoundingClientRect();
        const factor = Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 120);
        this.#zoom(factor, { x: event.clientX - left, y: event.clientY - top });
      },
      keydown: ({ key, ctrlKey, metaKey }) => {
        if (ctrlKey || metaKey) return;
        if (key === "+" || key === "=") this.#zoom(1.5);
        if (key === "-") this.#zoom(1 / 1.5);
        if (key === "0") this.#fit();
      },
    };
    fill(this.canvas, listeners, []);
  }
}
