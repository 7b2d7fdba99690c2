// What EXP adds to the tracker's page: its guide to making a character.

import { NAME } from "/static/js/library/guides.js";

export const guide = {
  steps: [
    {
      title: "Persona",
      text: "Generate the persona by the book, and copy its record in here.",
      asks: {
        ...NAME,
        level: "Added to attribute rolls and to initiative.",
        dex: "Added to initiative too.",
      },
    },
    {
      title: "In a fight",
      text:
        "An attack is a d1000 plus the attacker's bonus, and hits at or above the target's " +
        "Defence.",
      asks: {
        hps: "Hit points. At 0 or less they are down.",
        defence: "What an attack on them has to reach.",
        attack_bonus: "Added to their own d1000.",
        damage: "The dice of their usual weapon, such as 2d6+1.",
      },
    },
  ],
  after: {
    text:
      "An attribute roll is a d20 plus the attribute and the level, so fill in the attributes. " +
      "Max Roll, if they have one, caps their attacks.",
    fields: ["awe", "cha", "con", "dex", "int", "mnd", "str", "soc", "max_roll", "weapons"],
  },
};
