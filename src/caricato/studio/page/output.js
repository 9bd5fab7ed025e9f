// What Download saves. The command is written from the same description, so the two agree.

import { $, save } from "./dom.js";
import { menu } from "./fields.js";
import { VARIANTS, optionsOf } from "./requests.js";
import { ask } from "./server.js";
import { state, tell, update } from "./state.js";

const SIZES = [[null, "As the photo"], [512, "512 px"], [1024, "1024 px"], [3000, "3000 px"]];
const FORMATS = [["png", "PNG"], ["jpg", "JPEG"], ["webp", "WebP"], ["gif", "Morphing GIF"]];

/** The `request` for the file, its `name`, and the `verb`, `inputs` and `flags` of its command. Null until known. */
export function outputOf({ edit, view }) {
  const { photo, format, size } = edit;
  const made = (what, ending, verb, request, flags = request.options) =>
    flags && { what, name: `${photo.stem}-${what}.${ending}`, verb, inputs: [photo], request, flags };
  const drawn = (more) => ({ photo, path: "/draw", options: optionsOf(edit, more) });

  if (view === "parts") return made("parts", "png", "parse", { photo, path: "/parts?kind=overlay" }, { overlay: true });
  if (view === "variants") {
    const flags = optionsOf(edit, { style: null, variants: VARIANTS, sheet: true });
    return made("variants", "png", "draw", drawn({ style: null, sheet: VARIANTS }), flags);
  }
  return made("caricature", format, "draw", drawn({ size, format, animate: format === "gif" ? "morph" : null }));
}

export function buildOutput() {
  const controls = [menu($("file-menus"), "size", SIZES), menu($("file-menus"), "format", FORMATS, { label: "Save as" })];
  $("download").onclick = async () => {
    const { request, name } = outputOf(state);
    update({ saving: true });
    await ask(request).then(async (response) => save(await response.blob(), name)).catch(tell);
    update({ saving: false, notice: state.notice });
  };

  return () => {
    const output = outputOf(state);
    controls.forEach((show) => show(state.edit));
    $("download").disabled = !output || state.saving;
    if (output) $("download").textContent = `${state.saving ? "Making" : "Download"} the ${output.what}`;
  };
}
