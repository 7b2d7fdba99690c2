// The party, the foes and what the party shares. A card lives as long as its character does, so
// an update never disturbs what is being typed into it.

import { characterCard, sharedCard } from "./card.js";
import { arrange, byId } from "./dom.js";
import { campaignPath, queue, send } from "./http.js";

/** Returns a function that shows a campaign's sheets. */
export function partyView(games) {
  // Kept for each campaign, so that typing survives even a switch made in another tab.
  const tables = new Map();
  let shown = null;
  return (campaign, party) => {
    byId("sheets").hidden = !party;
    if (!party) return;
    const { id, game } = campaign;
    if (!tables.has(id))
      tables.set(
        id,
        table(campaign, games[game], () => shown === id),
      );
    shown = id;
    tables.get(id)(party);
  };
}

function table(campaign, game, isShown) {
  const cards = new Map();
  const inTurn = queue();
  let latest = null;

  /** What a card needs to edit its sheet. */
  const access = (id) => ({
    game: campaign.game,
    names: () => latest.characters.map((sheet) => sheet.values.name),
    /** `plan` runs when the edits before it are done, and gives {values, was}. */
    edit: (plan) =>
      inTurn(async () => {
        const party = await send("PATCH", campaignPath(campaign.id, "sheets", id), plan());
        if (party.position > latest.position && isShown()) show(party);
      }),
  });

  function card(sheet, make, fields) {
    if (!cards.has(sheet.id)) cards.set(sheet.id, make(fields, access(sheet.id)));
    const { element, update } = cards.get(sheet.id);
    update(sheet.values);
    return element;
  }

  function show(party) {
    latest = party;
    const side = (foes) =>
      party.characters
        .filter((sheet) => (sheet.values.side === "npc") === foes)
        .map((sheet) => card(sheet, characterCard, game.character));
    arrange(byId("shared"), [card(party.shared, sharedCard, game.shared)]);
    arrange(byId("party"), side(false));
    arrange(byId("foes"), side(true));
  }

  return show;
}
