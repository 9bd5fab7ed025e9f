// The controls for how the picture looks.

import { answerTo } from "./answers.js";
import { $, check, choices, make, showIn, worded } from "./dom.js";
import { FIRST_EDIT, PLAIN_SHAPE } from "./edit.js";
import { fileField, follow, optionMenu, optionSlider, slider, uploader } from "./fields.js";
import { tile } from "./requests.js";
import { Photo, Upload, model } from "./server.js";
import { change, state } from "./state.js";

const BACKGROUNDS = ["keep", "wash", "colour", "picture", "transparent"];
const FOLDED = { style_strength: "strength", shape: "shape", like: "like", feature: "features", nudges: "points" };

function styles() {
  const tiles = new Map(model.styles.map((style) => [style, make("img", { alt: "" })]));
  choices($("style"), model.styles, (style) => change({ style }), (style) => tiles.get(style));
  return (edit) => {
    check($("style"), edit.style);
    for (const [style, img] of tiles) showIn(img, answerTo(tile(edit, style)));
  };
}

function backgrounds() {
  const send = (file) => new Upload(file).send();
  const pick = uploader($("backdrop-file"), send, (backdrop) => ({ backdrop }));
  choices($("background"), BACKGROUNDS, (background) => change({ background }));
  $("backdrop").onclick = pick;
  follow($("colour"), (colour) => ({ colour }));
  return (edit) => {
    check($("background"), edit.background);
    $("colour").value = edit.colour;
    $("colour").hidden = edit.background !== "colour";
    $("backdrop").hidden = edit.background !== "picture";
    $("backdrop").textContent = edit.backdrop?.name ?? "Choose a picture…";
  };
}

function features() {
  return Object.entries(model.options.feature.properties).map(([name, range]) =>
    slider($("features"), name, range, (edit) => edit.feature[name] ?? 1, (strength) => {
      const { [name]: _, ...others } = state.edit.feature;
      return { feature: strength === 1 ? others : { ...others, [name]: strength } };
    }));
}

/** What is changed inside the fold is named on it, so that nothing applies unseen. */
function showFolded(edit) {
  const changed = Object.keys(FOLDED).filter((name) => JSON.stringify(edit[name]) !== JSON.stringify(FIRST_EDIT[name]));
  $("folded").textContent = worded(changed.map((name) => FOLDED[name]).join(", "));
}

export function buildLook() {
  const oneFace = (frame) => frame !== "scene" && state.edit.face === "all" && { face: null };
  const like = { label: "Like a caricature…", accept: $("file").accept, open: Photo.open, also: { shape: null } };
  const controls = [
    styles(),
    optionSlider($("amount"), "exaggeration"),
    backgrounds(),
    optionMenu($("menus"), "expression", { none: "As in the photo" }),
    optionMenu($("menus"), "frame", { also: oneFace }),
    optionSlider($("strength"), "style_strength"),
    optionMenu($("shapes"), "shape", { none: "By chance", also: () => ({ like: null }) }),
    fileField($("shapes"), "like", like),
    ...features(),
    showFolded,
  ];
  $("reset").onclick = () => change({ ...PLAIN_SHAPE, exaggeration: FIRST_EDIT.exaggeration });
  return ({ edit }) => controls.forEach((show) => show(edit));
}
