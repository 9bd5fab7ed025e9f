// Keeps asking for the next picture that the state calls for, one at a time, until none is missing.

import { answerTo, failureOf, fetchAnswer, keyOf } from "./answers.js";
import * as requests from "./requests.js";
import { model } from "./server.js";
import { redraw, state, takeBack } from "./state.js";

const PAUSE = 300; // Milliseconds without a change, after which a draft is drawn again finely.
let underWay, pause;
let latest = {};

/** What the view needs, most urgent first. A quick request is never given up for a newer one. */
function* needed() {
  const { edit, view, gesture } = state;
  if (view === "parts") return yield { request: requests.parts(edit) };
  if (view === "points" || requests.isNudged(edit)) yield { request: requests.probe(edit), quick: true };
  if (view === "variants") yield { request: requests.variantList(edit) };
  const cells = requests.gallery(state);
  if (cells) {
    for (const { request } of cells) yield { request, afterPause: Boolean(gesture) };
  } else if (gesture === "drag") {
    yield { request: requests.drag(state), quick: true, layer: "patch" };
  } else {
    const request = requests.fine(state);
    if (gesture && !answerTo(request) && edit.product !== "poster")
      yield { request: requests.draft(state), quick: true, layer: "picture" };
    yield { request, layer: "picture", afterPause: Boolean(gesture) };
  }
}

function* wanted() {
  yield* needed();
  if (!state.gesture) for (const style of model.styles) yield { request: requests.tile(state.edit, style) };
}

/** Why the view cannot be shown, for as long as it cannot. */
export function failure() {
  if (!state.edit.photo || state.gesture === "drag") return undefined;
  return [...needed()].map(({ request }) => failureOf(request)).find(Boolean);
}

/** The `picture` to show, whether it is `current`, and in a drag the `patch` that stands in for it. */
export function shown() {
  const { photo } = state.edit;
  const request = requests.fine(state);
  const picture = answerTo(request);
  if (picture) latest = { photo, picture };
  if (!request && state.edit.product === "poster") return {};
  return latest.photo === photo ? { ...latest, current: Boolean(picture) } : {};
}

export function catchUp() {
  clearTimeout(pause);
  if (!state.edit.photo) return;
  const refusal = failureOf(requests.fine(state));
  if (refusal?.code === "bad_landmarks" && !state.gesture) return takeBack(refusal);
  const next = [...wanted()].find(({ request }) => request && !answerTo(request) && !failureOf(request));
  if (underWay) {
    const passed = !next || keyOf(next.request) !== keyOf(underWay.request);
    if (underWay.photo !== state.edit.photo || (passed && !underWay.quick)) underWay.control.abort();
  } else if (next?.afterPause) {
    pause = setTimeout(start, PAUSE, next);
  } else if (next) {
    start(next);
  }
}

async function start(next) {
  const { photo } = state.edit;
  const { request, layer, control } = (underWay = { ...next, photo, control: new AbortController() });
  await fetchAnswer(request, control.signal);
  const answer = answerTo(request);
  if (answer && layer === "picture") latest = { photo, picture: answer };
  if (answer && layer === "patch") latest = { ...latest, patch: answer };
  underWay = null;
  redraw();
}
