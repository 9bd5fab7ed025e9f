// Small builders. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** An option's name or value as a label. */
export const worded = (name) =>
  String(name)
    .replaceAll("_", " ")
    .replace(/^./, (first) => first.toUpperCase());

/** Fills a fieldset with radio buttons. `decorate` gives what stands above a label's words. */
export function choices(fieldset, values, choose, decorate = () => "") {
  const labels = values.map((value) => {
    const input = make("input", { type: "radio", name: fieldset.id, value, onchange: () => choose(value) });
    return make("label", {}, input, decorate(value), make("span", {}, worded(value)));
  });
  fieldset.replaceChildren(fieldset.querySelector("legend"), ...labels);
}

export function check(fieldset, value) {
  for (const input of fieldset.querySelectorAll("input")) input.checked = input.value === String(value);
}

/** Shows a picture in an `img`, or leaves it blank until there is one. */
export function showIn(img, picture) {
  if (!picture) img.removeAttribute("src");
  else if (img.src !== picture.image.src) img.src = picture.image.src;
}

/** Runs `build` only when what it is built from has changed, so that the focus stays where it is. */
export function whenChanged(build) {
  let last;
  return (...values) => {
    if (last?.every((value, index) => value === values[index])) return;
    last = values;
    build(...values);
  };
}

/** Asks for files. Nothing is heard if the user chooses none. */
export function pickFiles(input, take) {
  input.onchange = () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(...files);
  };
  return () => input.click();
}

export function save(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
