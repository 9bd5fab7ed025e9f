// Choosing who in a group is drawn.

import { $, check, choices, make, whenChanged } from "./dom.js";
import { mainFace } from "./edit.js";
import { change } from "./state.js";

const SIDE = 96;
const ROOM = 1.4; // A thumbnail's side, in heights of its face.

/** A small picture of one face, or of the whole photo if no face has that number. */
export function thumbnail(photo, number) {
  const face = photo.faces[number - 1];
  const scale = photo.image.width / photo.width;
  const [left, top, right, bottom] = (face?.box ?? [0, 0, photo.width, photo.height]).map((edge) => edge * scale);
  const side = face ? ROOM * (bottom - top) : Math.min(right, bottom);
  const canvas = make("canvas", { width: SIDE, height: SIDE });
  canvas.getContext("2d").drawImage(photo.image, (left + right - side) / 2, (top + bottom - side) / 2, side, side, 0, 0, SIDE, SIDE);
  return canvas;
}

export function buildFaces() {
  const groups = { group: null, all: "all" };
  const choose = (face) => change(face in groups ? { face: groups[face], frame: "scene" } : { face });
  const offer = whenChanged((photo) => {
    const numbers = photo.faces.filter((face) => !face.profile).map((face) => face.number);
    const everyone = photo.faces.some((face) => face.bystander) ? ["group", "all"] : ["group"];
    choices($("face"), [...everyone, ...numbers], choose, (number) => thumbnail(photo, number));
  });

  return ({ edit: { photo, face, frame } }) => {
    offer(photo);
    $("face").hidden = photo.faces.length < 2;
    check($("face"), face ?? (frame === "scene" ? "group" : mainFace(photo).number));
  };
}
