// Mounts the ways to add characters: the guide, the library's box and dialog, and generators.

import { byId, h } from "./dom.js";
import { addBox } from "./library/add_box.js";
import { libraryDialog } from "./library/browser.js";
import { guideDialog } from "./library/guide.js";
import { showNotes } from "./library/notes.js";
import { openStore } from "./library/store.js";

export function mount({ games, play }) {
  const store = openStore();
  const guide = guideDialog(games, play.api);
  const box = addBox(store);
  const library = libraryDialog(games, store);

  const opener = (spec, label, { open }) =>
    h(spec, { "aria-haspopup": "dialog", onclick: open }, label);
  const generators = Object.entries(games).flatMap(([game, { own }]) => {
    const dialog = own.npcGenerator?.(store);
    if (!dialog) return [];
    const tool = opener("button.quiet", dialog.label, dialog);
    return [{ game, dialog, tool, invitation: opener("button", dialog.invitation, dialog) }];
  });
  const all = (part) => generators.map((generator) => generator[part]);
  const waysOn = (id, ...buttons) =>
    byId(id).nextElementSibling.append(h("span.ways", {}, buttons));
  byId("party-tools").append(opener("button.quiet", "New character", guide));
  byId("foe-tools").append(opener("button.quiet", "Library", library), ...all("tool"), box.element);
  waysOn("party", opener("button.primary", "Make the first character", guide));
  waysOn("foes", opener("button", "Pick from the library", library), ...all("invitation"));

  let shown = null;
  return (campaign, overview) => {
    // What was being set up was meant for the campaign that has just been left.
    if (campaign?.id !== shown)
      for (const part of [guide, library, ...all("dialog"), box]) part.close();
    shown = campaign?.id;
    if (!overview.library) return;
    for (const { game, tool, invitation } of generators)
      tool.hidden = invitation.hidden = campaign.game !== game;
    showNotes(campaign.id, overview.library);
    store.follow(campaign, overview);
    guide.show(campaign, overview);
  };
}
