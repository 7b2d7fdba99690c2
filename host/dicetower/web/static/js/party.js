// The party, the foes and what the party shares. A card lives as long as its character does, so
// an update never disturbs what is being typed into it.

import { characterCard, sharedCard } from "./card.js";
import { arrange, byId } from "./dom.js";
import { campaignPath, queue, send } from "./http.js";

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
    figures: game.figures,
    play: () => playAs(id),
    names: () => latest.characters.map((sheet) => sheet.values.name),
    /** `plan` runs when the edits before it are done, and gives {values, was}. */
    edit: (plan) =>
      inTurn(async () => {
        const party = await send("PATCH", campaignPath(campaign.id, "sheets", id), plan());
        if (party.position > latest.position && isShown()) show(party);
      }),
  });

  function card(sheet, make) {
    if (!cards.has(sheet.id)) cards.set(sheet.id, make(game, access(sheet.id)));
    const { element, update } = cards.get(sheet.id);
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
