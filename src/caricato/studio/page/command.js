// The command that makes what Download saves, and the files that it names.

import { $, make, save, whenChanged } from "./dom.js";
import { outputOf } from "./output.js";
import { Upload, model } from "./server.js";
import { state, tell } from "./state.js";

/** What the command line does unless told otherwise, beyond the schema's defaults. */
const USUAL = { exaggeration: 1, frame: "scene", format: "png" };
const SCHEMAS = { draw: model.options, stickers: model.sticker_options, poster: model.poster_options };

const quoted = (word) => (/^[\w./=,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

const csvField = (value) => (/[",]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);

/** The name changes with the points, so that a file saved earlier is never taken for this one. */
function pointsFile(points) {
  const text = points.map(([x, y]) => `${x} ${y}\n`).join("");
  const hash = [...text].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 36 ** 5, 0);
  return new Upload(new File([text], `points-${hash.toString(36)}.txt`));
}

function commandOf({ verb, inputs, flags }) {
  const files = new Map();
  const named = (upload) => {
    let { name } = upload;
    while (files.has(name) && files.get(name) !== upload) name = `other-${name}`;
    files.set(name, upload);
    return name.startsWith("-") ? `./${name}` : name;
  };
  const textsOf = (name, value) => {
    if (value instanceof Upload) return [named(value)];
    if (name === "landmarks")
      return Object.entries(value).map(([face, points]) => `${face}=${named(pointsFile(points))}`);
    if (name === "feature") return Object.entries(value).map((entry) => entry.join("="));
    if (Array.isArray(value)) return [value.map(csvField).join(",")];
    return [String(value)];
  };
  const words = ["caricato", verb, ...inputs.map(named)];
  for (const [name, value] of Object.entries(flags)) {
    // A background alone implies another frame.
    const usual =
      name === "frame" && flags.background !== "keep" ? null : (USUAL[name] ?? SCHEMAS[verb]?.[name]?.default);
    const flag = `--${name.replaceAll("_", "-")}`;
    if (value === null || value === usual) continue;
    if (value === true) words.push(flag);
    else
      words.push(
        ...textsOf(name, value).flatMap((text) => (text.startsWith("-") ? [`${flag}=${text}`] : [flag, text])),
      );
  }
  return { line: words.map(quoted).join(" "), files };
}

function saveButton(name) {
  const onclick = () =>
    commandOf(outputOf(state))
      .files.get(name)
      .content()
      .then((blob) => save(blob, name), tell);
  return make("button", { onclick }, `Save ${name}`);
}

export function buildCommand() {
  $("copy").onclick = async () => {
    try {
      await navigator.clipboard.writeText($("command").textContent);
      $("copy").textContent = "Copied";
    } catch {
      tell(new Error("The browser did not allow copying. Select the command and copy it yourself."));
    }
  };
  const show = whenChanged((line) => {
    $("command").textContent = line;
    Object.assign($("copy"), { textContent: "Copy", disabled: !line });
    $("named").replaceChildren(...(line ? [...commandOf(outputOf(state)).files.keys()].map(saveButton) : []));
  });

  return () => {
    const output = outputOf(state);
    show(output ? commandOf(output).line : "");
  };
}
