// A dialog with a title and a way out, the button in the top bar that opens one, and a question.

import { byId, h } from "./dom.js";

/** Makes a dialog and adds it to the page, closed. */
export function dialog(id, title, ...children) {
  const heading = h(
    "form.heading",
    { method: "dialog" },
    h("h2", { id: `${id}-title` }, title),
    h("button.quiet", { type: "submit" }, "Close"),
  );
  const element = h("dialog", { id, "aria-labelledby": `${id}-title` }, heading, ...children);
  return document.body.appendChild(element);
}

export const toolButton = (label, onclick) =>
  byId("tools").appendChild(h("button", { "aria-haspopup": "dialog", onclick }, label));

/** Asks a question, and gives whether the answer was `yes`. A stray Enter cancels. */
export function confirm(question, yes) {
  const buttons = h(
    "form.beside",
    { method: "dialog" },
    h("button", { type: "submit", autofocus: true }, "Cancel"),
    h("button.primary", { type: "submit", value: "yes" }, yes),
  );
  const text = h("p", { id: "question" }, question);
  const about = { role: "alertdialog", "aria-labelledby": text.id };
  const element = document.body.appendChild(h("dialog.ask", about, text, buttons));
  element.showModal();
  return new Promise((resolve) =>
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue === "yes");
    }),
  );
}
