// Choosing who in a group is drawn.

import { $, check, choices, make, whenChanged } from "./dom.js";
import { oneFace } from "./edit.js";
import { takes } from "./products.js";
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
  canvas
    .getContext("2d")
    .drawImage(photo.image, (left + right - side) / 2, (top + bottom - side) / 2, side, side, 0, 0, SIDE, SIDE);
  return canvas;
}

export function buildFaces() {
  const groups = { group: null, all: "all" };
  const choose = (face) => change(face in groups ? { face: groups[face], frame: "scene" } : { face });
  const offer = whenChanged((photo, groupsFit) => {
    const numbers = photo.faces.filter((face) => !face.profile).map((face) => face.number);
    const everyone = photo.faces.some((face) => face.bystander) ? ["group", "all"] : ["group"];
    choices($("face"), groupsFit ? [...everyone, ...numbers] : numbers, choose, (number) => thumbnail(photo, number));
  });

  return ({ edit }) => {
    const { photo, face, frame } = edit;
    const groupsFit = takes(edit, "frame");
    offer(photo, groupsFit);
    $("face").hidden = photo.faces.length < 2 || !takes(edit, "face");
    check($("face"), groupsFit && frame === "scene" ? (face ?? "group") : oneFace(edit).number);
  };
}
