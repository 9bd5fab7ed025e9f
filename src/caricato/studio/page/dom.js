// Small builders. Text always goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Fills a fieldset with radio buttons, each with a canvas if `side` is given. */
export function choices(fieldset, values, choose, side) {
  const labels = values.map((value) => {
    const input = make("input", { type: "radio", name: fieldset.id, value, onchange: () => choose(value) });
    const tile = side ? [make("canvas", { width: side, height: side })] : [];
    return make("label", {}, input, ...tile, make("span", {}, String(value)));
  });
  fieldset.replaceChildren(fieldset.querySelector("legend"), ...labels);
}

export function check(fieldset, value) {
  for (const input of fieldset.querySelectorAll("input")) input.checked = input.value === String(value);
}

/** Adds a slider and returns the function that sets it. `move` hears whether the gesture is over. */
export function slider(parent, name, [min, max], move) {
  const input = make("input", { type: "range", min, max, step: 0.05, ariaLabel: name });
  const output = make("output", { ariaHidden: "true" });
  input.oninput = () => move(input.valueAsNumber, false);
  input.onchange = () => move(input.valueAsNumber, true);
  parent.append(make("div", { className: "slider" }, make("span", {}, name), input, output));
  return (value) => {
    input.value = value;
    output.value = value.toFixed(2);
  };
}

export function save(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function tell(error) {
  $("error").textContent = error?.message ?? "";
  $("error").hidden = !error;
}
