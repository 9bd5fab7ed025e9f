// The large picture: the caricature, its landmarks, before and after, or the parts.

import { $, make } from "./dom.js";

const POINTS = [
  "hairline", "left cheek", "chin", "right cheek",
  "left brow, outer", "left brow, inner", "right brow, inner", "right brow, outer",
  "left eye, outer", "left eye, inner", "right eye, inner", "right eye, outer",
  "nose tip", "upper lip", "left mouth corner", "lower lip", "right mouth corner",
];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** From a drawn picture to the photo. A canvas counts from pixels' corners, the API from centres. */
function toPhoto({ to_photo: [[a, c, e], [b, d, f]] }) {
  return new DOMMatrix().translate(0.5, 0.5).multiply(new DOMMatrix([a, b, c, d, e, f])).translate(-0.5, -0.5);
}

export class Stage {
  mode = "picture";
  #dragging = false;
  #view;
  #target;

  /** `steer` hears of the 17 landmarks as they are dragged, and whether the drag is over. */
  constructor(steer) {
    this.steer = steer;
    this.handles = POINTS.map((name, index) => this.#handle(name, index));
    $("handles").append(...this.handles);
    $("split").oninput = () => this.paint();
  }

  show(photo, drawn, landmarks) {
    Object.assign(this, { photo, drawn });
    // The frame follows the head, so it is held still under a dragging pointer.
    if (!this.#dragging && drawn) {
      this.#view = { matrix: toPhoto(drawn), width: drawn.image.width, height: drawn.image.height };
      this.#target = landmarks ?? (drawn.faces.length === 1 ? drawn.faces[0].target : null);
    }
    this.paint();
  }

  paint() {
    const { photo, drawn, mode } = this;
    const plain = mode === "parts" || !drawn;
    const zoom = 1200 / Math.max(photo.width, photo.height);
    const whole = { matrix: new DOMMatrix().scale(1 / zoom), width: photo.width * zoom, height: photo.height * zoom };
    const { matrix, width, height } = plain ? whole : this.#view;
    const pen = Object.assign($("picture"), { width, height }).getContext("2d");
    const lay = (image, ...size) => pen.drawImage(image, 0, 0, ...size);
    $("frame").style.setProperty("--aspect", width / height);
    pen.imageSmoothingQuality = "high";
    if (!plain) {
      pen.setTransform(matrix.inverse().multiply(toPhoto(drawn)));
      lay(drawn.image);
      pen.resetTransform();
    }
    const split = plain ? width : mode === "compare" ? (width * $("split").value) / 100 : 0;
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, split && split + width / 300, height);
    pen.rect(0, 0, split, height);
    pen.clip();
    pen.setTransform(matrix.inverse());
    lay(photo.image, photo.width, photo.height);
    if (mode === "parts" && photo.outlines) lay(photo.outlines, photo.width, photo.height);
    $("split").hidden = plain || mode !== "compare";
    $("legend").hidden = mode !== "parts";
    $("handles").hidden = plain || mode !== "points" || !this.#target;
    this.#place();
  }

  #place() {
    if ($("handles").hidden) return;
    const { matrix, width, height } = this.#view;
    this.#target.forEach(([x, y], index) => {
      const shown = matrix.inverse().transformPoint({ x: x + 0.5, y: y + 0.5 });
      this.handles[index].style.left = `${(100 * shown.x) / width}%`;
      this.handles[index].style.top = `${(100 * shown.y) / height}%`;
    });
  }

  #move(index, clientX, clientY, finished) {
    const box = $("frame").getBoundingClientRect();
    const within = (share) => Math.min(Math.max(share, 0), 1);
    const { x, y } = this.#view.matrix.transformPoint({
      x: within((clientX - box.left) / box.width) * this.#view.width,
      y: within((clientY - box.top) / box.height) * this.#view.height,
    });
    this.#target = this.#target.with(index, [x - 0.5, y - 0.5].map((value) => +value.toFixed(2)));
    this.#place();
    this.steer(this.#target, finished);
  }

  #handle(name, index) {
    const handle = make("button", { title: name, ariaLabel: `${name}: drag, or use the arrow keys` });
    let moved = false;
    handle.onpointerdown = (event) => {
      handle.setPointerCapture(event.pointerId);
      [this.#dragging, moved] = [true, false];
    };
    handle.onpointermove = (event) => {
      if (!this.#dragging) return;
      moved = true;
      this.#move(index, event.clientX, event.clientY, false);
    };
    handle.onlostpointercapture = () => {
      this.#dragging = false;
      if (moved) this.steer(this.#target, true);
    };
    handle.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [x, y] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 16 : 4));
      const box = handle.getBoundingClientRect();
      this.#move(index, box.left + box.width / 2 + x, box.top + box.height / 2 + y, true);
    };
    return handle;
  }
}
