// From the state to what is asked of the server. A request is null while it needs another's answer.

import { answerTo } from "./answers.js";
import { worded } from "./dom.js";
import { oneFace, peopleOf } from "./edit.js";
import { alone, pageOptions, plainOptions, stickerOptions } from "./options.js";
import { takes } from "./products.js";
import { model } from "./server.js";

const [PROBE_SIZE, TILE_SIZE, VARIANT_SIZE, DRAFT_SIZE, FINE_SIZE] = [32, 160, 360, 512, 1100];
const [ZOOMED_FACE, MOST_ZOOMED_SIZE] = [240, 2400];
const MOST_HELD_PIXELS = 160e6;
export const VARIANTS = 9;

const formatFor = ({ background, frame, outline }) =>
  background === "transparent" || frame === "circle" || outline ? "png" : "jpg";

function preview(edit, options, path = "/preview") {
  return options && { photo: edit.photo, path, options: { ...options, format: formatFor(options) } };
}

/** Finds where the points lie before any is dragged. Nudges count from there, so they outlast other changes. */
export const probe = (edit) =>
  preview(edit, { ...plainOptions(edit), style: "photo", style_strength: 1, outline: null, size: PROBE_SIZE });

export const isNudged = (edit) => takes(edit, "landmarks") && Object.keys(edit.nudges).length > 0;

/** Where the points of one of the probe's faces should be. */
export function pointsOf({ number, target }, { nudges }) {
  const nudged = (value, index, axis) => +(value + (nudges[number]?.[index]?.[axis] ?? 0)).toFixed(2);
  return target.map(([x, y], index) => [nudged(x, index, 0), nudged(y, index, 1)]);
}

/** The probe's face whose points are shown. */
export function shownFace({ edit, pointsOf: wanted }) {
  const faces = answerTo(probe(edit))?.faces;
  const numbered = (number) => faces?.find((face) => face.number === number);
  return numbered(wanted) ?? numbered(oneFace(edit).number) ?? faces?.[0];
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

export function poster(edit, more) {
  const { photo, others } = edit;
  const people = peopleOf(edit);
  if (people.length < 2) return null;
  // The server holds only so many pixels. Past that it holds the files, and reads them for each poster.
  const many = others.reduce((sum, { width, height }) => sum + width * height, 0) > MOST_HELD_PIXELS;
  const photos = [photo, ...others.map((other) => (many ? other.unread : other))];
  const face = others.length ? "largest" : people.map(({ number }) => number);
  const names = people.map(({ key }) => edit.names[key] ?? "");
  const options = {
    ...plainOptions(edit),
    ...pageOptions(edit),
    photos,
    face,
    names: names.some(Boolean) ? names : null,
  };
  return { path: "photos/poster", options: { ...options, ...more } };
}

/** Only the view "picture" shows the page around the picture. */
function main({ edit, view }, size) {
  if (edit.product === "poster") return poster(edit, { size, format: formatFor(edit) });
  return preview(edit, optionsOf(edit, { ...(view === "picture" && pageOptions(edit)), size }));
}

export const draft = (state) => main(state, DRAFT_SIZE);
export const fine = (state) => (gallery(state) ? null : main(state, fineSize(state)));

/** The picture from before the drag that is going on, bent to follow it. */
export function drag(state) {
  const [before, face] = [state.past.at(-1), shownFace(state)];
  const to = { [face.number]: pointsOf(face, state.edit) };
  return preview(before, optionsOf(before, { size: fineSize(state), to, closeup: true }), "/drag");
}

export function tile(edit, style) {
  return preview(edit, { seed: edit.seed, face: alone(edit), style, frame: "square", size: TILE_SIZE });
}

export const variantList = ({ seed }) => ({ path: "variants", options: { seed, sheet: VARIANTS } });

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
