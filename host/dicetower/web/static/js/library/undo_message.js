// Says what has just been done, with a way to take it back.

import { byId, h, toast } from "../dom.js";

const SHOWN_MS = 8000;

/** Makes a message line for a dialog, which would block the page's own. */
export function undoMessage() {
  const element = h("p.told", { role: "status" });
  const complain = (error) => element.replaceChildren(h("span.error", {}, error.message));
  const clear = () => element.replaceChildren();
  return {
    element,
    complain,
    clear,
    show(text, undo, warning) {
      const undone = () => {
        element.replaceChildren("Undone.");
        element.closest("dialog").querySelector("button").focus();
      };
      element.replaceChildren(...draw(text, undo, warning, undone, complain));
    },
  };
}

/** Shows a message at the foot of the page. A warning stays until it is dismissed. */
export function showMessage(text, undo, warning) {
  const note = h("p.told");
  const dismiss = () => note.remove();
  note.append(...draw(text, undo, warning, dismiss, toast));
  if (warning) note.append(h("button.quiet", { onclick: dismiss }, "Dismiss"));
  else setTimeout(() => note.matches(":focus-within") || dismiss(), SHOWN_MS);
  byId("toast").replaceChildren(note);
}

function draw(text, undo, warning, undone, failed) {
  const button = undo && h("button.quiet", {}, "Undo");
  button?.addEventListener("click", () => undo().then(undone, failed), { once: true });
  const words = h("span", {}, text, warning && h("span.warning", {}, ` ${warning}`));
  return button ? [words, button] : [words];
}
