// Several pictures side by side: variants, of which a click takes one, or stickers.

import { answerTo } from "./answers.js";
import { $, make, showIn, whenChanged } from "./dom.js";
import { gallery } from "./requests.js";
import { change, update } from "./state.js";

export function buildGallery() {
  const makeCells = whenChanged((count) => {
    const cells = Array.from({ length: count }, () => make("button", {}, make("img", { alt: "" })));
    $("gallery").replaceChildren(...cells);
    $("gallery").style.setProperty("--columns", Math.ceil(Math.sqrt(count)));
  });

  return (state) => {
    const cells = gallery(state);
    $("gallery").hidden = !cells;
    makeCells(cells?.length ?? 0);
    cells?.forEach(({ request, title, choice }, index) => {
      const [button, picture] = [$("gallery").children[index], answerTo(request)];
      const onclick = () => {
        update({ view: "picture" });
        change(choice);
      };
      Object.assign(button, { title, onclick, disabled: !picture || !choice });
      showIn(button.firstChild, picture);
    });
  };
}
