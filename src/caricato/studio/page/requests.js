// From the state to what is asked of the server. A request is null while it needs another's answer.

import { answerTo } from "./answers.js";
import { worded } from "./dom.js";
import { mainFace } from "./edit.js";
import { model } from "./server.js";

const [PROBE_SIZE, TILE_SIZE, VARIANT_SIZE, DRAFT_SIZE, FINE_SIZE] = [32, 160, 360, 512, 1100];
const [ZOOMED_FACE, MOST_ZOOMED_SIZE] = [240, 2400];
export const VARIANTS = 9;

function plainOptions(edit) {
  const { exaggeration, shape, feature, like, expression, style, style_strength, seed, frame, face } = edit;
  const background = { colour: edit.colour, picture: edit.backdrop ?? "keep" }[edit.background] ?? edit.background;
  return { exaggeration, shape, feature, like, expression, style, style_strength, seed, frame, background, face };
}

function preview(edit, options, path = "/preview") {
  const clear = options?.background === "transparent" || options?.frame === "circle";
  return options && { photo: edit.photo, path, options: { ...options, format: clear ? "png" : "jpg" } };
}

/** Finds where the points lie before any is dragged. Nudges count from there, so they outlast other changes. */
export const probe = (edit) => preview(edit, { ...plainOptions(edit), style: "photo", style_strength: 1, size: PROBE_SIZE });

export const isNudged = (edit) => Object.keys(edit.nudges).length > 0;

/** Where the points of one of the probe's faces should be. */
export function pointsOf({ number, target }, { nudges }) {
  const nudged = (value, index, axis) => +(value + (nudges[number]?.[index]?.[axis] ?? 0)).toFixed(2);
  return target.map(([x, y], index) => [nudged(x, index, 0), nudged(y, index, 1)]);
}

/** The probe's face whose points are shown. */
export function shownFace({ edit, pointsOf: wanted }) {
  const faces = answerTo(probe(edit))?.faces;
  const numbered = (number) => faces?.find((face) => face.number === number);
  return numbered(wanted) ?? numbered(mainFace(edit.photo).number) ?? faces?.[0];
}

/** The options of `caricato draw` for an edit's picture, with `more`. */
export function optionsOf(edit, more) {
  const options = { ...plainOptions(edit), ...more };
  if (!isNudged(edit)) return options;
  const faces = answerTo(probe(edit))?.faces.filter((face) => edit.nudges[face.number]);
  if (!faces) return null;
  const landmarks = Object.fromEntries(faces.map((face) => [face.number, pointsOf(face, edit)]));
  return faces.length ? { ...options, landmarks } : options;
}

/** Points zooms to a face, so a small face needs a larger picture. */
function fineSize(state) {
  const { photo, frame } = state.edit;
  const face = state.view === "points" && frame === "scene" && shownFace(state);
  if (!face) return FINE_SIZE;
  const [, top, , bottom] = face.box;
  const size = (ZOOMED_FACE * Math.max(photo.width, photo.height)) / (bottom - top);
  return Math.round(Math.min(Math.max(size, FINE_SIZE), MOST_ZOOMED_SIZE));
}

export const draft = ({ edit }) => preview(edit, optionsOf(edit, { size: DRAFT_SIZE }));
export const fine = (state) => preview(state.edit, optionsOf(state.edit, { size: fineSize(state) }));

/** The picture from before the drag that is going on, bent to follow it. */
export function drag(state) {
  const [before, face] = [state.past.at(-1), shownFace(state)];
  const to = { [face.number]: pointsOf(face, state.edit) };
  return preview(before, optionsOf(before, { size: fineSize(state), to, closeup: true }), "/drag");
}

const oneFace = ({ face }) => (face === "all" ? null : face);

export function tile(edit, style) {
  return preview(edit, { seed: edit.seed, face: oneFace(edit), style, frame: "square", size: TILE_SIZE });
}

export const variantList = ({ seed }) => ({ path: "variants", options: { seed, sheet: VARIANTS } });

export function stickerOptions(edit) {
  const options = { ...plainOptions(edit), expression: null, face: oneFace(edit), outline: edit.border };
  return Object.fromEntries(Object.entries(options).filter(([name]) => name in model.sticker_options));
}

/** The cells of a view that shows several pictures, each with its `request`; else null. */
export function gallery({ edit, view }) {
  if (edit.product === "stickers") {
    return model.sticker_options.expression.enum.map((expression) => ({
      title: worded(expression),
      request: { photo: edit.photo, path: "/stickers", options: { ...stickerOptions(edit), expression } },
    }));
  }
  if (view !== "variants") return null;
  return (answerTo(variantList(edit)) ?? []).map((choice) => ({
    choice,
    title: `${worded(choice.style)}, seed ${choice.seed}`,
    request: preview(edit, optionsOf(edit, { ...choice, size: VARIANT_SIZE })),
  }));
}

export const parts = ({ photo }) => ({ photo, path: "/parts?kind=svg" });
