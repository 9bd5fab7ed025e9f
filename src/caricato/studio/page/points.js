// The 17 points of one face, moved by a pointer or the arrow keys.

import { answerTo } from "./answers.js";
import { $, check, choices, make, whenChanged } from "./dom.js";
import { thumbnail } from "./faces.js";
import { pointsOf, probe, shownFace } from "./requests.js";
import { zoomedArea } from "./stage.js";
import { change, endGesture, state, update } from "./state.js";

const NAMES = [
  "hairline", "left cheek", "chin", "right cheek",
  "left brow, outer", "left brow, inner", "right brow, inner", "right brow, outer",
  "left eye, outer", "left eye, inner", "right eye, inner", "right eye, outer",
  "nose tip", "upper lip", "left mouth corner", "lower lip", "right mouth corner",
];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [REACH, STEP, LONG_STEP] = [36, 4, 16]; // In the screen's pixels.

/** Where each point is, in shares of the frame's sides. */
function places() {
  const { matrix, width, height } = zoomedArea(state);
  return pointsOf(shownFace(state), state.edit).map(([x, y]) => {
    const place = matrix.inverse().transformPoint({ x: x + 0.5, y: y + 0.5 });
    return [place.x / width, place.y / height];
  });
}

function onScreen() {
  const { left, top, width, height } = $("frame").getBoundingClientRect();
  return places().map(([x, y]) => [left + x * width, top + y * height]);
}

function move(index, [screenX, screenY], gesture) {
  const [box, { matrix, width, height }] = [$("frame").getBoundingClientRect(), zoomedArea(state)];
  const within = (share) => Math.min(Math.max(share, 0), 1);
  const { x, y } = matrix.transformPoint({
    x: within((screenX - box.left) / box.width) * width,
    y: within((screenY - box.top) / box.height) * height,
  });
  const [{ number, target }, { nudges }] = [shownFace(state), state.edit];
  const nudge = [x - 0.5 - target[index][0], y - 0.5 - target[index][1]];
  change({ nudges: { ...nudges, [number]: { ...nudges[number], [index]: nudge } } }, gesture);
}

function handle(name, index) {
  const onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const step = event.shiftKey ? LONG_STEP : STEP;
    move(
      index,
      onScreen()[index].map((place, axis) => place + step * ARROWS[event.key][axis]),
    );
  };
  return make("button", { title: name, ariaLabel: `${name}: drag, or use the arrow keys`, onkeydown });
}

/** The layer takes the pointer, not the handles: where they overlap, the nearest is meant. */
function listenForDrags(layer) {
  let grip;
  layer.onpointerdown = ({ clientX, clientY, pointerId, button }) => {
    const offsets = onScreen().map(([x, y]) => [x - clientX, y - clientY]);
    const distances = offsets.map((offset) => Math.hypot(...offset));
    const index = distances.indexOf(Math.min(...distances));
    if (grip || button || distances[index] > REACH) return;
    grip = { index, offset: offsets[index], pointerId };
    layer.setPointerCapture(pointerId);
  };
  layer.onpointermove = ({ clientX, clientY, pointerId }) => {
    if (grip?.pointerId !== pointerId || layer.hidden) return;
    move(grip.index, [clientX + grip.offset[0], clientY + grip.offset[1]], "drag");
  };
  layer.onpointerup = layer.onpointercancel = ({ pointerId }) => {
    if (grip?.pointerId !== pointerId) return;
    grip = null;
    endGesture();
  };
}

export function buildPoints() {
  const handles = NAMES.map(handle);
  $("handles").append(...handles);
  listenForDrags($("handles"));
  $("release").onclick = () => {
    const { [shownFace(state).number]: _, ...nudges } = state.edit.nudges;
    change({ nudges });
  };
  const offerFaces = whenChanged((photo, numbers) =>
    choices(
      $("points-of"),
      JSON.parse(numbers),
      (pointsOf) => update({ pointsOf }),
      (number) => thumbnail(photo, number),
    ),
  );

  return ({ edit, view }) => {
    $("point-tools").hidden = view !== "points";
    $("handles").hidden = !zoomedArea(state);
    $("release").disabled = !edit.nudges[shownFace(state)?.number];
    if ($("handles").hidden) return;
    const numbers = answerTo(probe(edit)).faces.map((face) => face.number);
    offerFaces(edit.photo, JSON.stringify(numbers));
    check($("points-of"), shownFace(state).number);
    $("points-of").hidden = numbers.length < 2;
    places().forEach(([x, y], index) =>
      Object.assign(handles[index].style, { left: `${100 * x}%`, top: `${100 * y}%` }),
    );
  };
}
