// What Electric Bastionland adds to the tracker's page: its NPC generator and its guide.

import { NAME } from "/static/js/library/guides.js";

export { npcGenerator } from "./npc_generator.js";

export const guide = {
  steps: [
    {
      title: "Name",
      text: "A treasure hunter, who shares the group's debt. The first one brings £10,000 of it.",
      asks: { ...NAME, replaces: "Taking a dead hunter's place adds £1,000 to the debt." },
    },
    {
      title: "Abilities",
      text:
        "3d6 each for STR, DEX and CHA: a save passes on a d20 at or under the score. Then a d6 " +
        "for HP, which takes damage before STR does and returns with a Rest, and a d6 for the " +
        "pounds in their pocket.",
      asks: {},
    },
  ],
  after: {
    text:
      "Look up their failed career in your book, and copy in what it gives: click a line to " +
      "fill it in. Unarmed, they deal d4. A third Bulky thing drops them to 0 HP.",
    fields: ["hp", "str", "dex", "cha", "armor", "pounds", "weapons", "items"],
  },
};
