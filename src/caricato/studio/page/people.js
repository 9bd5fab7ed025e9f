// Who is on a poster, and their names.

import { $, make, pickFiles, whenChanged } from "./dom.js";
import { peopleOf } from "./edit.js";
import { thumbnail } from "./faces.js";
import { follow } from "./fields.js";
import { Photo } from "./server.js";
import { change, state, tell } from "./state.js";

/** A photo that fails is named, and the rest are added. */
async function add(...files) {
  const [{ photo }, failures] = [state.edit, []];
  for (const file of files) {
    const other = await Photo.open(file).catch((error) => void failures.push(error.message));
    if (photo !== state.edit.photo) return other?.forget();
    if (other) change({ others: [...state.edit.others, other] });
  }
  if (failures.length) tell(new Error(failures.join("; ")));
}

function row({ photo, number, key }, index) {
  const input = make("input", { type: "text", placeholder: "Name", ariaLabel: `Name of person ${index + 1}` });
  follow(input, (name) => ({ names: { ...state.edit.names, [key]: name } }));
  const onclick = () => change({ others: state.edit.others.filter((other) => other !== photo) });
  const remove = make(
    "button",
    { ariaLabel: `Remove ${photo.name}`, onclick, hidden: photo === state.edit.photo },
    "×",
  );
  return make("li", {}, thumbnail(photo, number), input, remove);
}

export function buildPeople() {
  $("add").onclick = pickFiles($("add-files"), add);
  const offer = whenChanged(() => $("people").replaceChildren(...peopleOf(state.edit).map(row)));

  return ({ edit }) => {
    $("poster").hidden = edit.product !== "poster";
    if ($("poster").hidden) return;
    offer(edit.photo, edit.others);
    const [people, inputs] = [peopleOf(edit), $("people").querySelectorAll("input")];
    people.forEach(({ key }, index) => (inputs[index].value = edit.names[key] ?? ""));
    const group = people.length > 1 && !edit.others.length;
    $("add").textContent = group ? "Use a photo of each person instead…" : "Add photos of other people…";
    $("too-few").hidden = people.length > 1;
  };
}
