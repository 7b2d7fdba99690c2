// Undo and Redo: the question that an undo may need, the note that follows, and the shortcuts.

import { confirm } from "./dialog.js";
import { byId, h, isTextField, setText, toast } from "./dom.js";
import { playPath, queue, send } from "./http.js";

const SHOWN_MS = 10_000;
const inTurn = queue();

class Declined extends Error {}

/** Undoes an entry, or the newest that stands. It fails if the user is asked and says no. */
export const undoEntry = (campaignId, entry = null) =>
  inTurn(async () => {
    const path = playPath(campaignId, "undo");
    let answer = await send("POST", path, { entry });
    if (answer.question) {
      if (!(await confirm(answer.question, "Undo"))) throw new Declined("Nothing was undone.");
      answer = await send("POST", path, { entry: answer.target.id, confirmed: true });
    }
    const { target } = answer;
    showNote(`Undone: ${nameOf(target)}`, "Redo", () => redo(campaignId, target.id));
  });

/** As undoEntry, but it reports a failure itself. */
export const undo = (campaignId, entry) =>
  undoEntry(campaignId, entry).catch((error) => error instanceof Declined || toast(error));

/** Brings back an entry that was undone, or the one that was undone last. */
export const redo = (campaignId, entry = null) =>
  inTurn(async () => {
    const { target } = await send("POST", playPath(campaignId, "redo"), { entry });
    showNote(`Redone: ${nameOf(target)}`, "Undo", () => undo(campaignId, target.id));
  }).catch(toast);

const nameOf = ({ action, title, verdict, changed }) =>
  action === "edit" && changed.length ? changed.join("; ") : `${title}, ${verdict}`;

function showNote(text, label, act) {
  // The second click of a double click would land on the next note's button.
  const onclick = (event) => event.detail < 2 && act();
  const button = h("button.quiet", { onclick }, label);
  const note = h("p.told", {}, h("span", {}, text), button);
  const focused = byId("toast").contains(document.activeElement);
  byId("toast").replaceChildren(note);
  if (focused) button.focus();
  setTimeout(() => note.matches(":focus-within") || note.remove(), SHOWN_MS);
}

/** Wires the shortcuts up, and names them above the log. Text fields keep their own undo. */
export function undoShortcuts(currentId) {
  const command = /Mac|iP/.test(navigator.platform) ? "⌘" : "Ctrl";
  setText(byId("undo-keys"), `Undo: ${command}+Z · Redo: ${command}+Shift+Z`);
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || !currentId()) return;
    if (isTextField(event.target) || document.querySelector("dialog[open]")) return;
    const key = event.key.toLowerCase();
    if (key !== "z" && !(key === "y" && event.ctrlKey)) return;
    event.preventDefault();
    if (!event.repeat) (key === "y" || event.shiftKey ? redo : undo)(currentId());
  });
}
