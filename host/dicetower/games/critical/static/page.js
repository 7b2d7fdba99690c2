// What Critical adds to the tracker's page: its counters, the GM's toolkit and its guide.

import { NAME } from "/static/js/library/guides.js";

export * as views from "./card_views.js";
export { mount } from "./toolkit.js";

export const guide = {
  steps: [
    {
      title: "Occupation",
      text:
        "Take a Character card from the box. Its occupation sets the main attribute, which adds " +
        "1 to every check of that attribute.",
      asks: {
        occupation: {
          military: "Physical: Athletics, Combat, Stealth",
          coder: "Dexterity: Know-how, Driving, Survival",
          scientist: "Mental: Knowledge, Investigation, Perception",
          analyst: "Social: Negotiation, Manipulation, Empathy",
        },
      },
    },
    { title: "Name", text: "What the others will call them all season.", asks: NAME },
    {
      title: "Background",
      text:
        "Take a Background card with the same symbol as the occupation. Each of its three " +
        "skills adds 1 to checks of that skill.",
      asks: {
        background: {
          mercenary: "Athletics, Combat, Driving",
          special_forces: "Athletics, Stealth, Survival",
        },
        skills: {},
      },
      only: { background: ({ occupation }) => occupation[0] === "military" },
      labels: { skills: "The three skills on your card" },
      either: ["background", "skills"],
    },
    {
      title: "Equipment",
      text:
        "Take the Equipment cards with the occupation's symbol. These two are known already; " +
        "any others come next.",
      asks: {
        equipment: {
          "glass-4": "+1 to Knowledge, and a reroll of Know-how",
          medical_drone: "+1 to Perception, and heals a Wound, twice",
        },
      },
    },
  ],
  after: {
    text:
      "Copy in the rest of their cards: click a line to fill it in. With no weapon, attacks are " +
      "harder and deal 1 damage.",
    fields: ["weapons", "equipment", "skills"],
  },
};
