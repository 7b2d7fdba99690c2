// The GM's notes on a card. They are on no sheet, so they arrive and are saved apart from it.

import { h } from "../dom.js";
import { campaignPath, send } from "../http.js";
import { fieldRow } from "../field_row.js";

const FIELD = {
  name: "notes",
  label: "GM's notes",
  kind: "prose",
  default: "",
  hint: "Players and handhelds never get these.",
};
const lines = new Map(); // By campaign, and then by character.

/** Makes the notes' line for a new card. The event that brought its sheet brings its notes. */
export function notesLine(campaignId, id) {
  const path = campaignPath(campaignId, "sheets", id, "notes");
  async function edit(plan) {
    const { values, was } = plan();
    const { text } = await send("PUT", path, { text: values.notes, was: was.notes });
    line.update({ notes: text });
  }
  const line = fieldRow(FIELD, { names: () => [], edit }, drawNotes);
  line.update({ notes: "" });
  if (!lines.has(campaignId)) lines.set(campaignId, new Map());
  lines.get(campaignId).set(id, line);
  return line.element;
}

export function showNotes(campaignId, { notes, most_notes }) {
  FIELD.most = most_notes;
  for (const [id, line] of lines.get(campaignId) ?? []) line.update({ notes: notes[id] ?? "" });
}

/** Draws a line of the notes. A few words and a colon at its start are its heading. */
export function drawNotes(text) {
  if (!text) return [];
  return text.split("\n").map((row) => {
    const [, heading, rest] = row.match(/^([^:.]{1,16}:(?= ))?(.*)$/s);
    return h("span.row-of-notes", {}, heading && h("b", {}, heading), rest || " ");
  });
}
