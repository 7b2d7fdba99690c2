// Finds the steps of the guide to making a character, which plays the game's `create` action.
//
// A step asks for some of that action's parameters, each with a hint or with the meanings of its
// options. `after` names the fields of the new sheet that are left to fill in.

export const NAME = {
  name: "Leave it empty for a stand-in. It can be changed on the card at any time.",
};

/** Returns a game's own guide, or else one that asks for everything at once. */
export function guideFor({ own, character: fields }, params) {
  const asks = Object.fromEntries(params.map(({ name }) => [name, ""]));
  const lists = fields.filter(({ kind }) => kind === "record").map(({ name }) => name);
  const plain = {
    steps: [{ title: "Who they are", text: "", asks }],
    after: { text: "Click a line to fill it in.", fields: lists },
  };
  return own.guide ?? plain;
}
