// All that the page knows. Controls change it only through here, and show only what is here.

import { FIRST_EDIT, settled } from "./edit.js";
import { PRODUCTS } from "./products.js";

export const state = {
  edit: FIRST_EDIT,
  past: [],
  future: [],
  /** "drag", or the input that is being slid or typed in. All of a gesture is one step to undo. */
  gesture: null,
  view: "picture",
  /** The number of the face whose points are shown. */
  pointsOf: null,
  /** What went wrong with the user's last action. The next action clears it. */
  notice: null,
  /** Whether a download is being made. */
  saving: false,
  /** How many actions there have been. */
  actions: 0,
};
const watchers = [];

export const watch = (watcher) => watchers.push(watcher);

export function redraw() {
  for (const watcher of watchers) watcher(state);
}

export function update(changes) {
  Object.assign(state, { notice: null, actions: state.actions + 1 }, changes);
  if (!PRODUCTS[state.edit.product].views) state.view = "picture";
  redraw();
}

export const tell = (error) => update({ notice: error.message });

const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export function change(changes, gesture = null) {
  const edit = settled({ ...state.edit, ...changes });
  if (same(edit, state.edit)) return update({});
  const goesOn = gesture && gesture === state.gesture;
  update({ edit, gesture, past: goesOn ? state.past : [...state.past, state.edit], future: [] });
}

export function endGesture() {
  if (!state.gesture) return;
  const idle = same(state.edit, state.past.at(-1));
  update({ gesture: null, past: idle ? state.past.slice(0, -1) : state.past });
}

function stepBack(changes) {
  const { past } = state;
  if (past.length) update({ edit: past.at(-1), past: past.slice(0, -1), gesture: null, ...changes });
}

export const undo = () => stepBack({ future: [...state.future, state.edit] });

/** Undoes a step that the server refused, and says why. */
export const takeBack = (error) => stepBack({ notice: `That was undone: ${error.message}` });

export function redo() {
  const { edit, past, future } = state;
  if (future.length) update({ edit: future.at(-1), future: future.slice(0, -1), past: [...past, edit], gesture: null });
}

export function restart(edit) {
  update({ edit, past: [], future: [], gesture: null, pointsOf: null });
}
