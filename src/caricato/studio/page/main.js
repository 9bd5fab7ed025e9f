// Ties the parts together, and keeps the picture following the options.

import { PLAIN_SHAPE, buildControls, largest, offerFaces } from "./controls.js";
import { $, check, choices, tell } from "./dom.js";
import { History } from "./history.js";
import { buildOutputs } from "./outputs.js";
import { Photo, model } from "./server.js";
import { listenForPhotos } from "./sources.js";
import { Stage } from "./stage.js";

const [QUICK_SIZE, FINE_SIZE] = [512, 1100];
let photo, drawn, wanted, drawing, thumbnailsOf;
let uploads = 0;

const history = new History(
  { ...PLAIN_SHAPE, style: model.styles[0], style_strength: 1, seed: 0, frame: "scene", background: "keep", face: null },
  (finished) => {
    sync(photo);
    wanted = finished ? FINE_SIZE : QUICK_SIZE;
    drawing ??= catchUp().finally(() => (drawing = null));
  },
);
const sync = buildControls(history);
const stage = new Stage((landmarks, finished) => history.set({ landmarks }, finished));
const showCommand = buildOutputs(() => ({ photo, drawn, options: history.options }));

/** Draws the newest options, one request at a time; those that came in between are passed over. */
async function catchUp() {
  while (wanted) {
    const [size, asked, options] = [wanted, photo, history.options];
    wanted = null;
    try {
      const { before } = history;
      const dragged = before && options.landmarks && options.landmarks !== before.landmarks;
      const result = await (dragged ? asked.preview({ ...before, to: options.landmarks }, "/drag") : asked.preview({ ...options, size }));
      if (asked !== photo) continue;
      stage.show(photo, (drawn = result), history.options.landmarks);
      showCommand();
      tell(null);
      if (size === FINE_SIZE) await drawThumbnails();
    } catch (error) {
      if (asked === photo) tell(error);
    }
  }
}

async function drawThumbnails() {
  const { seed, face } = history.options;
  const options = { seed, face: face === "all" ? null : face, frame: "square", size: 160 };
  const key = JSON.stringify([photo.id, options]);
  if (key === thumbnailsOf) return;
  for (const [index, canvas] of $("style").querySelectorAll("canvas").entries()) {
    if (wanted) return;
    const small = await photo.preview({ ...options, style: model.styles[index] }).catch(() => null);
    if (small) canvas.getContext("2d").drawImage(small.image, 0, 0);
  }
  thumbnailsOf = key;
}

async function setMode(mode) {
  check($("mode"), (stage.mode = mode));
  if (mode === "parts") await photo.parts().catch(tell);
  if (mode === "points" && drawn?.faces.length > 1) history.set({ face: largest(photo) });
  stage.paint();
}

async function take(file) {
  const turn = ++uploads;
  try {
    const next = await Photo.upload(file);
    if (turn !== uploads) return next.forget();
    photo?.forget();
    [photo, drawn] = [next, null];
  } catch (error) {
    return tell(error);
  }
  $("name").textContent = file.name;
  [$("welcome").hidden, $("work").hidden] = [true, false];
  offerFaces(photo, history);
  stage.show(photo, null);
  history.restart({ face: null, landmarks: null, ...(photo.faces.length > 1 && { frame: "scene", background: "keep" }) });
  setMode(stage.mode === "points" ? "picture" : stage.mode);
}

choices($("mode"), ["picture", "points", "compare", "parts"], setMode);
listenForPhotos(take);
addEventListener("pagehide", () => photo?.forget());
