// The party, the foes and what the party shares. A card lives as long as its character does, so
// an update never disturbs what is being typed into it.

import { characterCard, sharedCard } from "./card.js";
import { arrange, byId, toast } from "./dom.js";
import { campaignPath, queue, send } from "./http.js";
import { showMessage } from "./library/undo_message.js";
import { notesLine } from "./library/notes.js";
import { undo } from "./undo.js";

export const cardOf = (id) => byId("sheets").querySelector(`[data-sheet="${CSS.escape(id)}"]`);

/** Returns a function that shows a campaign's sheets. */
export function partyView(games, playAs) {
  // Kept for each campaign, so that typing survives even a switch made in another tab.
  const tables = new Map();
  let shown = null;
  return (campaign, party, fight) => {
    byId("sheets").hidden = !party;
    if (!party) return;
    const { id, game } = campaign;
    const isShown = () => shown === id;
    if (!tables.has(id)) tables.set(id, table(campaign, games[game], isShown, playAs));
    shown = id;
    tables.get(id)(party, fight?.turn ?? []);
  };
}

function table(campaign, game, isShown, playAs) {
  const cards = new Map();
  const inTurn = queue();
  let latest = null;
  let acting = []; // The names of those whose turn it is.

  /** What a card needs to edit its sheet. */
  const access = (id) => ({
    game: campaign.game,
    path: (...parts) => campaignPath(campaign.id, "sheets", id, ...parts),
    notes: id !== latest.shared.id && notesLine(campaign.id, id),
    remove: () => inTurn(() => remove(id)).catch(toast),
    figures: game.figures,
    views: game.own.views,
    play: () => playAs(id),
    names: () => latest.characters.map((sheet) => sheet.values.name),
    /** `plan` runs when the edits before it are done, and gives {values or typed, was}. */
    edit: (plan) =>
      inTurn(async () => {
        const party = await send("PATCH", campaignPath(campaign.id, "sheets", id), plan());
        if (party.position > latest.position && isShown()) show(party);
      }),
  });

  async function remove(id) {
    const who = latest.characters.find((sheet) => sheet.id === id)?.values.name;
    const { element } = cards.get(id);
    if (!who) return;
    const beside = element.nextElementSibling ?? element.previousElementSibling;
    const tools = element.closest("section").querySelector(".tools");
    const body = { action: "remove", params: { who } };
    const entry = await send("POST", campaignPath(campaign.id, "play"), body);
    if (element.contains(document.activeElement) || document.activeElement === document.body)
      (beside?.querySelector(".whole") ?? tools.querySelector("button")).focus();
    showMessage(`Removed ${who}.`, () => undo(campaign.id, entry.id));
  }

  function card(sheet, make) {
    if (!cards.has(sheet.id)) cards.set(sheet.id, make(game, access(sheet.id)));
    const { element, update } = cards.get(sheet.id);
    element.dataset.sheet = sheet.id;
    update(sheet.values, acting.includes(sheet.values.name));
    return element;
  }

  function show(party, turn = acting) {
    latest = party;
    acting = turn;
    const side = (foes) =>
      party.characters
        .filter((sheet) => (sheet.values.side === "npc") === foes)
        .map((sheet) => card(sheet, characterCard));
    arrange(byId("shared"), [card(party.shared, sharedCard)]);
    arrange(byId("party"), side(false));
    arrange(byId("foes"), side(true));
  }

  return show;
}
