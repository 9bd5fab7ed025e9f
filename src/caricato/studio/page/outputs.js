// What leaves the studio: the file, and the command that draws it again.

import { $, save, tell } from "./dom.js";

const SPECIAL = {
  sheet: { options: { sheet: 9, style: null, format: "png" }, flags: "--variants 9 --sheet" },
  morph: { options: { animate: "morph", format: "gif" }, flags: "--animate morph" },
};

function quoted(name) {
  const path = name.startsWith("-") ? `./${name}` : name;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

function wanted() {
  const kind = $("format").value;
  const { options, flags } = SPECIAL[kind] ?? { options: { format: kind }, flags: kind === "png" ? "" : `--format ${kind}` };
  const size = Number($("size").value) || null;
  return { options: { ...options, size }, flags: [size && `--size ${size}`, flags] };
}

/** `current` gives the photo, the options and their last preview. Returns what updates the command. */
export function buildOutputs(current) {
  function showCommand() {
    const { photo, options, drawn } = current();
    let flags = drawn?.flags.replace("like.jpg", () => quoted(options.like?.file.name ?? "")) ?? "";
    if (wanted().options.sheet) flags = flags.replace(/--style \S+ ?/, "");
    $("command").textContent = ["caricato draw", quoted(photo.file.name), flags, ...wanted().flags].filter(Boolean).join(" ");
    $("points").hidden = !options.landmarks;
    $("copy").textContent = "Copy";
  }

  $("size").onchange = $("format").onchange = showCommand;
  $("copy").onclick = async () => {
    try {
      await navigator.clipboard.writeText($("command").textContent);
      $("copy").textContent = "Copied";
    } catch {
      tell(new Error("The browser did not allow copying. Select the command and copy it yourself."));
    }
  };
  $("points").onclick = () =>
    save(new Blob(current().options.landmarks.map(([x, y]) => `${x} ${y}\n`)), "landmarks.txt");
  $("download").onclick = async () => {
    const { photo, options } = current();
    const extra = wanted().options;
    const name = `${photo.file.name.replace(/\.[^.]*$/, "")}-caricature.${extra.format}`;
    await photo.draw({ ...options, ...extra }).then((file) => save(file, name), tell);
  };
  return showCommand;
}
