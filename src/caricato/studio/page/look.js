// The controls for how the picture looks.

import { answerTo } from "./answers.js";
import { $, check, choices, make, showIn, whenChanged, worded } from "./dom.js";
import { FIRST_EDIT, PLAIN_SHAPE } from "./edit.js";
import { fileField, follow, menu, optionMenu, optionSlider, slider, uploader } from "./fields.js";
import { PRODUCTS, backgroundOf, takes } from "./products.js";
import { tile } from "./requests.js";
import { Photo, Upload, model } from "./server.js";
import { change, state } from "./state.js";

const OUTLINES = [
  [null, "None"],
  ["white", "White"],
  ["black", "Black"],
];
const FOLDED = {
  font: "font",
  logo: "logo",
  style_strength: "strength",
  outline: "outline",
  shape: "shape",
  like: "like",
  feature: "features",
  nudges: "points",
};

function styles() {
  const tiles = new Map(model.styles.map((style) => [style, make("img", { alt: "" })]));
  choices(
    $("style"),
    model.styles,
    (style) => change({ style }),
    (style) => tiles.get(style),
  );
  return (edit) => {
    check($("style"), edit.style);
    for (const [style, img] of tiles) showIn(img, answerTo(tile(edit, style)));
  };
}

function backgrounds() {
  const choose = (background) => change({ background });
  const offer = whenChanged((kinds) => choices($("background"), kinds, choose));
  $("backdrop").onclick = uploader($("backdrop-file"), Upload.open, (backdrop) => ({ backdrop }));
  follow($("colour"), (colour) => ({ colour }));
  return (edit) => {
    const [{ backgrounds }, kind] = [PRODUCTS[edit.product], backgroundOf(edit)];
    $("backgrounds").hidden = !backgrounds;
    if (!backgrounds) return;
    offer(backgrounds);
    check($("background"), kind);
    Object.assign($("colour"), { value: edit.colour, hidden: kind !== "colour" });
    Object.assign($("backdrop"), {
      textContent: edit.backdrop?.name ?? "Choose a picture…",
      hidden: kind !== "picture",
    });
  };
}

function features() {
  return Object.entries(model.options.feature.properties).map(([name, range]) =>
    slider(
      $("features"),
      name,
      range,
      (edit) => edit.feature[name] ?? 1,
      (strength) => {
        const { [name]: _, ...others } = state.edit.feature;
        return { feature: strength === 1 ? others : { ...others, [name]: strength } };
      },
    ),
  );
}

/** What is changed inside the fold is named on it, so that nothing applies unseen. */
function showFolded(edit) {
  const usual = { ...FIRST_EDIT, ...PRODUCTS[edit.product].start };
  const applies = (name) => takes(edit, name === "nudges" ? "landmarks" : name);
  const changed = Object.keys(FOLDED).filter(
    (name) => applies(name) && JSON.stringify(edit[name]) !== JSON.stringify(usual[name]),
  );
  $("folded").textContent = worded(changed.map((name) => FOLDED[name]).join(", "));
}

export function buildLook() {
  const like = { label: "Like a caricature…", accept: $("file").accept, open: Photo.open, also: { shape: null } };
  const controls = [
    styles(),
    optionSlider($("amount"), "exaggeration"),
    backgrounds(),
    optionMenu($("menus"), "expression", { none: "As in the photo" }),
    optionMenu($("menus"), "frame"),
    optionSlider($("strength"), "style_strength"),
    menu($("strength"), "outline", OUTLINES),
    optionMenu($("shapes"), "shape", { none: "By chance", also: () => ({ like: null }) }),
    fileField($("shapes"), "like", like),
    ...features(),
    showFolded,
  ];
  $("reset").onclick = () => change({ ...PLAIN_SHAPE, exaggeration: FIRST_EDIT.exaggeration });
  return ({ edit }) => controls.forEach((show) => show(edit));
}
