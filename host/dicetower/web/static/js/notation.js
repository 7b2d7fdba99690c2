// The line for plain notation.

import { byId, selectOnEntry, setText } from "./dom.js";
import { oddsView } from "./odds.js";

const PAUSE_MS = 200; // Half-typed notation is nearly always wrong.

export function notationLine(playApi) {
  const [input, error] = ["expr", "notation-error"].map(byId);
  const odds = oddsView(byId("notation-odds"), playApi);
  const intent = () => ({ action: "roll", params: { expr: input.value } });
  let timer;

  selectOnEntry(input);
  input.addEventListener("input", () => {
    clearTimeout(timer);
    setText(error, "");
    if (input.value.trim()) timer = setTimeout(() => odds.show(intent()), PAUSE_MS);
    else odds.clear();
  });
  byId("notation").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!input.value.trim()) return input.focus();
    setText(error, "");
    const { action, params } = intent();
    try {
      await playApi.start(action, params);
      if (document.activeElement === input && input.value === params.expr) input.select();
    } catch (refusal) {
      setText(error, refusal.message);
    }
  });

  return { relabel: () => setText(byId("roll-expr"), playApi.rollLabel()) };
}
