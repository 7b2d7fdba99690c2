// Ways to bring characters to the table: the guide, the library's box and dialog, and the cast.

import { byId, h } from "./dom.js";
import { addBox } from "./library/add_box.js";
import { libraryDialog } from "./library/browser.js";
import { castDialog } from "./library/npc_generator.js";
import { guideDialog } from "./library/guide.js";
import { showNotes } from "./library/notes.js";
import { openStore } from "./library/store.js";

export function mount({ games, play }) {
  const store = openStore();
  const guide = guideDialog(games, play.desk);
  const box = addBox(store);
  const library = libraryDialog(games, store);
  const cast = castDialog(store);

  const opener = (spec, label, { open }) =>
    h(spec, { "aria-haspopup": "dialog", onclick: open }, label);
  const casting = [opener("button.quiet", "Cast", cast), opener("button", "Make one up", cast)];
  const waysOn = (id, ...buttons) =>
    byId(id).nextElementSibling.append(h("span.ways", {}, buttons));
  byId("party-tools").append(opener("button.quiet", "New character", guide));
  byId("foe-tools").append(opener("button.quiet", "Library", library), casting[0], box.element);
  waysOn("party", opener("button.primary", "Make the first character", guide));
  waysOn("foes", opener("button", "Pick from the library", library), casting[1]);

  let shown = null;
  return (campaign, overview) => {
    // What was being set up was meant for the campaign that has just been left.
    if (campaign?.id !== shown) for (const part of [guide, library, cast, box]) part.close();
    shown = campaign?.id;
    if (!overview.library) return;
    for (const button of casting) button.hidden = campaign.game !== "bastionland";
    showNotes(campaign.id, overview.library);
    store.follow(campaign, overview);
    guide.show(campaign, overview);
  };
}
