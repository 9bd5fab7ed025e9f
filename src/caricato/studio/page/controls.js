// The side panel: each control changes the options, and `sync` shows the options in the controls.

import { $, check, choices, make, slider, tell } from "./dom.js";
import { Photo, model } from "./server.js";
import { pickWith } from "./sources.js";

export const PLAIN_SHAPE = { exaggeration: 1, shape: null, like: null, feature: {}, landmarks: null };

export function buildControls(history) {
  const set = (changes, finished) => history.set(changes, finished);
  // Dragged landmarks fix the shape, so any other change of shape lets go of them.
  const reshape = (changes, finished) => set({ ...changes, landmarks: null }, finished);
  const frameOf = (frame) => (frame === "scene" ? { frame, background: "keep" } : { frame, face: oneFace() });
  const oneFace = () => (history.options.face === "all" ? null : history.options.face);
  const setBackground = (background, finished) => {
    const reframe = background !== "keep" && history.options.frame === "scene";
    set({ ...(reframe && frameOf("head")), background }, finished);
  };

  choices($("style"), model.styles, (style) => set({ style }), 160);
  choices($("framing"), model.frames, (frame) => set(frameOf(frame)));
  choices($("background"), ["keep", "transparent", "colour"], (kind) =>
    setBackground(kind === "colour" ? $("colour").value : kind));
  $("colour").oninput = () => setBackground($("colour").value, false);
  $("colour").onchange = () => setBackground($("colour").value, true);

  $("shape").append(make("option", { value: "" }, "by chance"), ...model.shapes.map((name) => make("option", {}, name)));
  $("shape").onchange = () => reshape({ shape: $("shape").value || null, like: null });
  pickWith($("like"), $("like-file"), (file) =>
    Photo.upload(file).then((like) => reshape({ like, shape: null }), tell));
  $("reset").onclick = () => set(PLAIN_SHAPE);
  $("shuffle").onclick = () => reshape({ seed: 1 + Math.floor(Math.random() * 9999) });
  $("undo").onclick = () => history.undo();
  addEventListener("keydown", (event) => (event.ctrlKey || event.metaKey) && event.key === "z" && history.undo());

  const exaggeration = slider($("sliders"), "exaggeration", [0, 2.5], (value, over) => reshape({ exaggeration: value }, over));
  const strength = slider($("sliders"), "style strength", [0, 1], (value, over) => set({ style_strength: value }, over));
  const features = model.features.map((name) =>
    slider($("features"), name, model.feature_range, (value, over) =>
      reshape({ feature: { ...history.options.feature, [name]: value } }, over)));

  for (const [name, colour] of Object.entries(model.parts).slice(1)) {
    const item = $("legend").appendChild(make("li", {}, name.replace("_", " ")));
    item.style.setProperty("--colour", `rgb(${colour})`);
  }

  return function sync(photo) {
    const { options } = history;
    check($("style"), options.style);
    check($("framing"), options.frame);
    check($("background"), options.background.startsWith("#") ? "colour" : options.background);
    check($("face"), options.face ?? (options.frame === "scene" ? "all" : largest(photo)));
    exaggeration(options.exaggeration);
    strength(options.style_strength);
    features.forEach((show, index) => show(options.feature[model.features[index]] ?? 1));
    $("shape").value = options.shape ?? "";
    $("like").textContent = options.like ? `Like ${options.like.file.name}` : "Like a caricature…";
    $("undo").disabled = !history.canUndo;
  };
}

export function largest({ faces }) {
  const areas = faces.map(({ box: [left, top, right, bottom] }) => (right - left) * (bottom - top));
  return 1 + areas.indexOf(Math.max(...areas));
}

export function offerFaces(photo, history) {
  const numbers = photo.faces.map((_, index) => index + 1);
  const choose = (face) => history.set({ face, landmarks: null, ...(face === "all" && { frame: "scene", background: "keep" }) });
  choices($("face"), ["all", ...numbers], choose, 96);
  $("face").hidden = numbers.length < 2;
  const boxes = [[0, 0, photo.width, photo.height], ...photo.faces.map((face) => face.box)];
  const scale = photo.image.width / photo.width;
  $("face").querySelectorAll("canvas").forEach((canvas, index) => {
    const [left, top, right, bottom] = boxes[index].map((edge) => edge * scale);
    const side = index ? 1.4 * (bottom - top) : Math.min(right, bottom);
    canvas.getContext("2d").drawImage(photo.image, (left + right - side) / 2, (top + bottom - side) / 2, side, side, 0, 0, 96, 96);
  });
}
