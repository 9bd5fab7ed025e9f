// The large picture: the caricature, one face of it, before and after, or the parts.

import { answerTo } from "./answers.js";
import { $, make, worded } from "./dom.js";
import { shown } from "./pictures.js";
import { gallery, parts, shownFace } from "./requests.js";
import { model } from "./server.js";
import { redraw } from "./state.js";

const [PHOTO_SIDE, ZOOMED_SIDE] = [1200, 1000];
const ZOOM_ROOM = 1.7; // The zoomed view's side, in extents of the face's points.

/** From a drawn picture to the photo. A canvas counts from pixels' corners, the API from centres. */
function toPhoto({ to_photo }) {
  if (!to_photo) return new DOMMatrix(); // A poster is of no one photo.
  const [[a, c, e], [b, d, f]] = to_photo;
  return new DOMMatrix()
    .translate(0.5, 0.5)
    .multiply(new DOMMatrix([a, b, c, d, e, f]))
    .translate(-0.5, -0.5);
}

// An area is what the canvas shows: its size, and a matrix from its pixels to the photo's.

function wholePhoto({ width, height }) {
  const zoom = PHOTO_SIDE / Math.max(width, height);
  return { matrix: new DOMMatrix().scale(1 / zoom), width: width * zoom, height: height * zoom };
}

/** The square around the face whose points are shown. Dragging does not move it. */
export function zoomedArea(state) {
  const [face, { picture }] = [shownFace(state), shown()];
  if (state.view !== "points" || !face || !picture?.to_photo) return null;
  const [xs, ys] = [0, 1].map((axis) => face.target.map((point) => point[axis]));
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const { a, b } = toPhoto(picture);
  const matrix = new DOMMatrix()
    .translate((left + right) / 2, (top + bottom) / 2)
    .rotateFromVector(a, b)
    .scale((ZOOM_ROOM * Math.max(right - left, bottom - top)) / ZOOMED_SIDE)
    .translate(-ZOOMED_SIDE / 2, -ZOOMED_SIDE / 2);
  return { matrix, width: ZOOMED_SIDE, height: ZOOMED_SIDE };
}

/** Clears the canvas for an area. Gives what draws an image on it, by its matrix to the photo. */
function open({ matrix, width, height }) {
  const pen = Object.assign($("picture"), { width, height }).getContext("2d");
  $("frame").style.setProperty("--aspect", width / height);
  pen.imageSmoothingQuality = "high";
  return (image, placing, ...size) => {
    pen.setTransform(matrix.inverse().multiply(placing));
    pen.drawImage(image, 0, 0, ...size);
  };
}

/** Draws the divider, and keeps what follows to its left. */
function split({ width, height }) {
  const pen = $("picture").getContext("2d");
  const edge = (width * $("split").value) / 100;
  pen.resetTransform();
  pen.fillStyle = "#fff";
  pen.fillRect(0, 0, edge + width / 300, height);
  pen.rect(0, 0, edge, height);
  pen.clip();
}

export function buildStage() {
  $("split").oninput = redraw;
  for (const [name, colour] of Object.entries(model.parts).slice(1)) {
    const item = $("legend").appendChild(make("li", {}, worded(name)));
    item.style.setProperty("--colour", `rgb(${colour})`);
  }

  return (state) => {
    const { view, edit } = state;
    const { photo } = edit;
    const { picture, patch, current } = view === "parts" ? {} : shown();
    const outlines = view === "parts" && answerTo(parts(edit));
    const comparing = view === "compare" && picture?.to_photo;
    $("frame").hidden = Boolean(gallery(state));
    $("frame").ariaBusy = !(current || outlines);
    $("split").hidden = !comparing;
    $("legend").hidden = view !== "parts";

    const whole = picture && { matrix: toPhoto(picture), width: picture.image.width, height: picture.image.height };
    const zoomed = zoomedArea(state);
    const area = zoomed ?? whole ?? wholePhoto(photo);
    const lay = open(area);
    const drawn = (zoomed && patch) || picture;
    if (drawn) lay(drawn.image, toPhoto(drawn));
    if (comparing) split(area);
    if (comparing || !picture) lay(photo.image, new DOMMatrix(), photo.width, photo.height);
    if (outlines) lay(outlines.image, new DOMMatrix(), photo.width, photo.height);
  };
}
