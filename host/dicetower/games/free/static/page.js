// What free play adds to the tracker's page: its guide to making a character.

import { NAME } from "/static/js/library/guides.js";

export const guide = {
  steps: [
    {
      title: "Who they are",
      text: "Free play suits any game: it keeps hit points, turns and the rolls that you save.",
      asks: { ...NAME, hp: "Damage comes off these. Leave it empty if your game has none." },
    },
  ],
  after: {
    text:
      "Save the rolls that they make often, such as d20+5, and each becomes a button. The " +
      "initiative roll sets their place in a fight.",
    fields: ["rolls", "initiative_roll"],
  },
};
