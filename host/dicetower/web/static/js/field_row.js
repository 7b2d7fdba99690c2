// A field as a line of a card: a summary, which opens into a form when it is clicked.

import { h, same } from "./dom.js";
import { editorFor } from "./editors.js";
import { CONFLICT } from "./http.js";
import { isUnset, summarise } from "./summary.js";

const drawItem = (text) => [" ", h("span.item", {}, text)];

export function fieldRow(field, sheet, draw = drawItem) {
  const shown = h("span.summary");
  const button = h(
    "button.line-button",
    { onclick: open },
    h("span.label", {}, field.label),
    shown,
  );
  const element = h("div.line", { "data-field": field.name }, button);
  let latest;
  let form = null;

  function close() {
    const focused = form.contains(document.activeElement);
    form.remove();
    form = null;
    button.hidden = false;
    element.classList.remove("editing");
    if (!focused) return;
    button.focus();
    // An empty line is hidden again, and cannot take the focus.
    if (document.activeElement !== button)
      element.closest(".card")?.querySelector(".whole").focus();
  }

  function open() {
    const editor = editorFor(field, latest, sheet.names());
    const problem = h("p.error", { role: "alert" });
    const submit = h("button.primary", { type: "submit" }, "Save");
    let was = latest;
    let stale = false;
    let saving = false;

    async function onsubmit(event) {
      event.preventDefault();
      if (saving) return;
      saving = true;
      if (stale) was = latest;
      try {
        const edit = { values: { [field.name]: editor.read() }, was: { [field.name]: was } };
        await sheet.edit(() => edit);
        if (form === event.target) close();
      } catch (error) {
        stale = error.status === CONFLICT;
        const now = summarise(field, latest).join(", ") || "empty";
        problem.textContent = stale
          ? `${field.label} has meanwhile become: ${now.replace(/\.$/, "")}.`
          : error.message;
        submit.textContent = stale ? "Save mine anyway" : "Save";
      } finally {
        saving = false;
      }
    }

    const cancel = h("button", { onclick: close }, "Cancel");
    form = h(
      "form.editor",
      { "aria-label": field.label, onsubmit, onkeydown },
      editor.element,
      problem,
      h("div.actions", {}, submit, cancel),
    );
    button.hidden = true;
    element.classList.add("editing");
    element.append(form);
    form.querySelector("input, select, textarea, button").focus();
    form.scrollIntoView({ block: "nearest" });
  }

  function onkeydown(event) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  }

  return {
    element,
    update(values) {
      const value = values[field.name];
      element.hidden = value === undefined && !form;
      if (value === undefined || same(value, latest)) return;
      latest = value;
      // That a foe is an NPC goes without saying.
      const obvious = field.name === "side" && value === "npc";
      element.classList.toggle("spare", isUnset(field, value) || obvious);
      const phrases = summarise(field, value);
      const table = element.matches(".setting") && phrases.length > 1;
      const items = (table ? [`${phrases.length} rows`] : phrases).flatMap(draw);
      shown.replaceChildren(...items);
    },
  };
}
