// Saves an NPC's card to the library.

import { h, setText } from "../dom.js";
import { CONFLICT, send } from "../http.js";
import { showMessage } from "./undo_message.js";
import { fold, libraryPath } from "./store.js";

/** Makes the part of a card that saves it to the library. */
export function saveButton(sheet) {
  const button = h("button.quiet", { onclick: open }, "Save to library…");
  const element = h("div.keep", {}, button);
  let usualName = "";

  function open() {
    const input = h("input", { value: usualName, autocomplete: "off", oninput: () => offer(null) });
    const problem = h("p.error", { role: "alert" });
    const submit = h("button.primary", { type: "submit" }, "Save");
    let rival = null; // The NPC of that name, which the GM has been shown and may replace.

    function offer(npc, message = "") {
      rival = npc;
      setText(problem, npc ? `The library already has ${npc.name}: ${npc.summary}.` : message);
      setText(submit, npc ? "Replace it" : "Save");
    }

    async function onsubmit(event) {
      event.preventDefault();
      const name = input.value;
      try {
        const npc = await send("POST", sheet.path("library"), { name, was: rival?.version });
        close();
        showMessage(`Saved ${npc.name} to the library.`);
      } catch (error) {
        const clash = error.status === CONFLICT;
        const npcs = clash ? await send("GET", libraryPath(sheet.game)).catch(() => []) : [];
        if (name !== input.value) return;
        offer(
          npcs.find((npc) => fold(npc.name) === fold(name)),
          error.message,
        );
      }
    }

    function close() {
      form.remove();
      button.hidden = false;
      button.focus();
    }

    // The second click of a double click, or a held Enter, is no consent to replace.
    submit.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    function onkeydown(event) {
      if (event.key === "Escape") close();
      if (event.key === "Escape" || (event.key === "Enter" && event.repeat)) event.preventDefault();
    }

    const form = h(
      "form.editor",
      { "aria-label": "Save to library", onsubmit, onkeydown },
      h("label.control", {}, h("span.label", {}, "Name in the library"), input),
      h("p.hint", {}, "It is kept unhurt, with your notes, for every campaign of this game."),
      problem,
      h("div.actions", {}, submit, h("button", { onclick: close }, "Cancel")),
    );
    button.hidden = true;
    element.append(form);
    input.select();
    input.focus();
    form.scrollIntoView({ block: "nearest" });
  }

  return {
    element,
    update({ name, side }) {
      usualName = name.replace(/ h?\d{1,3}$/, "");
      element.hidden = side === "pc";
    },
  };
}
