// Controls that the toolkit's parts share.

import { dialog } from "/static/js/dialog.js";
import { arrange, h, same, selectOnEntry, setText } from "/static/js/dom.js";
import { CONFLICT } from "/static/js/http.js";

/** Makes a button that ignores a double click or a held key, as its meaning may have changed. */
export function press(spec, text, act, title) {
  const onclick = (event) => event.detail < 2 && act();
  const onkeydown = (event) => event.repeat && event.key === "Enter" && event.preventDefault();
  return h(spec, { onclick, onkeydown, title }, text);
}

export const opener = (text, onclick, label) =>
  h("button.quiet", { "aria-haspopup": "dialog", "aria-label": label, onclick }, text);

export const control = (label, input) => h("label.control", {}, h("span.label", {}, label), input);

export const tick = (label, input) => h("label.check", {}, input, label);

export const chip = (label, input) => h("label.chip", {}, input, label);

// No maxlength and no type=number: they drop what is typed without a word.
export const nameInput = (value = "") => h("input", { value, required: true, autocomplete: "off" });

export function numberInput(value, more) {
  const text = String(value ?? "");
  const input = h("input", { value: text, inputmode: "numeric", autocomplete: "off", ...more });
  selectOnEntry(input, true);
  return input;
}

/** Reads the number typed, or null for none. +2 and -2 change `start`. Anything else is refused. */
export function numberIn(input, label, start) {
  const text = input.value.trim().replace("−", "-");
  if (!text) return null;
  if (!/^[+-]?\d{1,9}$/.test(text))
    throw new Error(`${label}: expected a whole number, found "${text}"`);
  return Number(text) + (/^[+-]/.test(text) ? (start ?? 0) : 0);
}

/** Says what a button does, and to what. */
export function name(button, text, label) {
  setText(button, text);
  button.setAttribute("aria-label", label);
}

/** Returns a function that shows items in parent. A row lives as long as its id does. */
export function rowsIn(parent, make) {
  let rows = new Map();
  return (items) => {
    rows = new Map(items.map(({ id }) => [id, rows.get(id) ?? make()]));
    for (const item of items) rows.get(item.id).update(item);
    const elements = [...rows.values()].map((row) => row.element);
    arrange(parent, elements);
  };
}

/** Returns the values that differ from those at the start, with what they were. */
export function editOf(start, values) {
  const changed = Object.keys(values).filter((key) => !same(values[key], start[key]));
  const pick = (from) => Object.fromEntries(changed.map((key) => [key, from[key]]));
  return { ...pick(values), was: pick(start) };
}

/**
 * Opens a form in a dialog, which stays open with its values if the tracker refuses.
 * `save` is told whether to overrule what changed meanwhile; if it returns true, the form stays.
 */
export function openForm({ title, controls, verb, save, extra = [], remove }) {
  const problem = h("p.error", { role: "alert" });
  const submit = h("button.primary", { type: "submit" }, verb);
  let busy = false;
  let stale = false;

  async function attempt(job) {
    if (busy) return;
    busy = true;
    try {
      setText(problem, "");
      if (!(await job())) box.close();
    } catch (error) {
      stale = job !== remove && error.status === CONFLICT;
      setText(problem, error.message);
      setText(submit, stale ? "Save mine anyway" : verb);
    } finally {
      busy = false;
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    attempt(() => save(stale, event.submitter));
  }

  const deletion = remove && press("button.quiet.kit-last", "Delete", () => attempt(remove));
  const actions = h("div.actions", {}, submit, extra, deletion);
  const form = h("form.kit-form", { onsubmit }, controls, problem, actions);
  const box = dialog("kit-form", title, form);
  box.addEventListener("close", () => {
    box.remove();
    // The button that opened it goes with what was deleted.
    if (document.activeElement !== document.body) return;
    const home = document.querySelector("dialog[open]") ?? document.querySelector(".kit-tools");
    home?.querySelector("[aria-haspopup]")?.focus();
  });
  box.showModal();
  form.querySelector("input").focus();
}
