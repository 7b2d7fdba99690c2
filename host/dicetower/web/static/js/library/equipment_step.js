// The guide's last step: the new sheet's own editors, for what the book or the cards give.

import { partOfCard } from "../card.js";
import { campaignPath, queue, send } from "../http.js";

export function equipmentStep(campaign, game, wanted, party, id) {
  const inTurn = queue();
  const fields = game.character.filter(({ name, twin }) =>
    [name, twin].some((it) => wanted.includes(it)),
  );
  const card = partOfCard(fields, {
    game: campaign.game,
    names: () => party.characters.map((sheet) => sheet.values.name),
    edit: (plan) =>
      inTurn(async () =>
        show(await send("PATCH", campaignPath(campaign.id, "sheets", id), plan())),
      ),
  });

  /** Says whether the character is still at the table. */
  function show(now) {
    if (now.position >= party.position) party = now;
    const sheet = party.characters.find((each) => each.id === id);
    if (sheet) card.update(sheet.values);
    return Boolean(sheet);
  }

  show(party);
  return {
    id,
    show,
    element: card.element,
    /** Saves whatever is still being typed, and says whether all of it was accepted. */
    async settle() {
      for (const form of card.element.querySelectorAll("form")) form.requestSubmit();
      await inTurn(() => {});
      await new Promise((resolve) => setTimeout(resolve)); // The editors take in their answers.
      return !card.element.querySelector('form, [aria-invalid="true"]');
    },
  };
}
