// A name or a number that is typed over where it stands.

import { h, selectOnEntry } from "./dom.js";
import { CONFLICT } from "./http.js";

const STEPS = { ArrowUp: 1, ArrowDown: -1 };
const asText = (value) => String(value ?? "");
const isSigned = (text) => /^\s*[+-]/.test(text);

/** Makes an input that saves on Enter or blur, and reverts on Escape. The tracker interprets +2. */
export function inlineInput(field, sheet) {
  const numeric = field.kind === "number";
  const input = h("input.inline", {
    name: field.name,
    "aria-label": field.label,
    autocomplete: "off",
    spellcheck: "false",
    placeholder: numeric && "–",
  });
  let latest = null; // The tracker's value.
  let was = null; // The value that is being typed over.
  let typing = false;
  let sent = null; // What was sent, accepted or not, if nothing has been typed since.
  let refusal = null; // Why it was not.

  function fit() {
    if (numeric) input.style.width = `${Math.max(1, input.value.length)}ch`;
  }

  function complain(error) {
    refusal = error;
    const advice = error?.status === CONFLICT ? ". Enter saves yours anyway; Escape drops it." : "";
    input.setAttribute("aria-invalid", Boolean(error));
    sheet.complain(field, error && error.message + advice);
  }

  function showLatest() {
    was = latest;
    if (input.value !== asText(latest)) {
      input.value = asText(latest);
      if (document.activeElement === input) input.select();
    }
    // A long name takes the line for itself, instead of being cut short.
    if (!numeric) input.style.flexBasis = `${Math.max(8, input.value.length) * 0.85}ch`;
    fit();
  }

  function finish() {
    typing = false;
    sent = null;
    complain(null);
    showLatest();
  }

  async function save() {
    const mine = (sent = { [field.name]: input.value });
    complain(null);
    try {
      await sheet.edit(() => ({ typed: mine, was: { [field.name]: was } }));
    } catch (error) {
      if (typing) complain(error);
      return;
    }
    if (sent === mine) finish();
    else was = latest; // Typing went on in the meantime, over the value that was just saved.
  }

  function typed() {
    typing = true;
    sent = null;
    fit();
  }

  /** Steps a typed change as a change, and a value as a value, which below 0 needs its "=". */
  function step(by) {
    const number = Number(input.value.replace(/^=/, "")) + by;
    if (!Number.isInteger(number)) return;
    const [low, high] = field.range;
    const value = Math.min(high, Math.max(low, number));
    if (typing && isSigned(input.value)) input.value = number < 0 ? number : `+${number}`;
    else input.value = value < 0 ? `=${value}` : value;
    typed();
  }

  input.addEventListener("input", typed);
  selectOnEntry(input, numeric);
  input.addEventListener("blur", () => {
    // Switching to another window is not leaving the field: the typing may be half done.
    if (!typing || sent || document.activeElement === input) return;
    if (input.value === asText(was) && !isSigned(input.value)) finish();
    else save();
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter") {
      if (refusal?.status === CONFLICT) was = latest;
      if (typing && (refusal || !sent)) save();
      input.select();
    } else if (event.key === "Escape") {
      const saving = sent && !refusal; // Too late to give that up.
      if (typing && !saving) finish();
      else input.blur();
    } else if (numeric && event.key in STEPS) {
      step(STEPS[event.key]);
    } else {
      return;
    }
    event.preventDefault();
  });

  return {
    element: input,
    update(values) {
      latest = values[field.name] ?? null;
      if (!typing) showLatest();
    },
  };
}
