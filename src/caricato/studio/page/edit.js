// An edit is every choice that decides what is made. It is never changed in place.

import { model } from "./server.js";

const usual = (name, otherwise = null) => model.options[name].default ?? otherwise;
const LARGEST_LOOP = 2048;

/** How the faces are shaped. `nudges` has, under a face's number, how far each point was dragged. */
export const PLAIN_SHAPE = { shape: null, like: null, feature: {}, nudges: {} };

/** What belongs to the people in one photo, and never passes to the next. */
const PERSONAL = { ...PLAIN_SHAPE, seed: usual("seed"), expression: null, face: null };

export const FIRST_EDIT = {
  ...PERSONAL,
  photo: null,
  style: model.styles[0],
  style_strength: usual("style_strength"),
  exaggeration: usual("exaggeration", 1),
  frame: "scene",
  background: usual("background"),
  colour: "#ffd54f",
  backdrop: null,
  format: "png",
  size: null,
};

export function withPhoto(edit, photo) {
  return { ...edit, ...PERSONAL, photo, ...(photo.faces.length > 1 && { frame: "scene" }) };
}

/** Why an edit's file cannot be made, if it cannot. */
export function objection({ format, background, size }) {
  if (format === "jpg" && background === "transparent") return "JPEG cannot be transparent";
  if (format === "gif" && size > LARGEST_LOOP) return "A loop cannot be so large";
}

/** The choice of file gives way to the choice of picture. */
export function settled(edit) {
  return objection(edit) ? { ...edit, format: FIRST_EDIT.format } : edit;
}

export const mainFace = ({ faces }) => faces.find((face) => face.largest);
