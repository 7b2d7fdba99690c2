// A card, laid out from a game's field declarations: numbers in a row, then a line for each
// other field. A part of a card is {element, update(values)}.

import { h, listIn, setText } from "./dom.js";
import { inlineInput } from "./inline.js";
import { saveButton } from "./library/save_npc.js";
import { fieldRow } from "./field_row.js";
import { summarise } from "./summary.js";

const MANY_STATS = 8; // With more than these, a card leaves out the noughts until it is opened.

const isNumber = (field) => field.kind === "number" && !field.many;

export function sharedCard({ shared: fields, character }, access) {
  const sheet = withErrors(access);
  const ownView = (field) => sheet.views?.[field.name]?.(field, sheet);
  const numbers = fields.filter(isNumber).map((it) => ownView(it) ?? stat(it, null, sheet));
  const lines = fields
    .filter((field) => !isNumber(field))
    .map((field) => {
      const line = fieldRow(field, sheet);
      // What a character can have too, such as a Status, is in play. The rest is set once.
      const inPlay = character.some(({ name }) => name === field.name);
      line.element.classList.toggle("setting", !inPlay);
      return line;
    });
  const settings = h("div.settings", {}, h("div.lines", {}, elements(lines)));
  const toggle = h("button.quiet", { "aria-expanded": "false" }, "Settings");
  toggle.addEventListener("click", () =>
    toggle.setAttribute("aria-expanded", settings.classList.toggle("open")),
  );
  const folded = lines.length ? [toggle, settings] : [];
  return {
    element: h("div.shared", {}, elements(numbers), folded, sheet.errors),
    update: (values) => [...numbers, ...lines].forEach((part) => part.update(values)),
  };
}

export function characterCard({ character: fields, marks }, access) {
  const sheet = withErrors(access);
  const named = (name) => fields.find((field) => field.name === name);
  const name = inlineInput(named("name"), sheet);
  const conditions = fieldRow(named("conditions"), sheet);
  const numbers = fields.filter(isNumber);
  const own = numbers.flatMap((field) => sheet.views?.[field.name]?.(field, sheet) ?? []);
  const stats = statsOf(fields, sheet);
  const lines = fields
    .filter((field) => !isNumber(field) && !["name", "conditions"].includes(field.name))
    .map((field) => fieldRow(field, sheet));
  const tags = markTags(marks);
  const keep = saveButton(sheet);

  const whole = h("button.quiet.whole", { "aria-expanded": "false" }, "More");
  const play = h("button.play-as", { onclick: sheet.play }, "Play");
  // The second click of a double click would land on the card that has moved up.
  const onclick = (event) => event.detail < 2 && sheet.remove();
  const remove = h("button.quiet.remove", { title: "Remove from the table", onclick }, "×");
  const element = h(
    "article.card",
    {},
    h("header", {}, name.element, conditions.element, h("span.buttons", {}, whole, play, remove)),
    elements(own),
    h(stats.length > MANY_STATS ? "div.stats.many" : "div.stats", {}, elements(stats)),
    tags.element,
    h("div.lines", {}, elements(lines), sheet.notes),
    keep.element,
    sheet.errors,
  );
  whole.addEventListener("click", () => {
    const open = element.classList.toggle("open");
    whole.setAttribute("aria-expanded", open);
    setText(whole, open ? "Less" : "More");
  });
  return {
    element,
    update(values, acting) {
      element.setAttribute("aria-label", values.name);
      element.setAttribute("aria-current", acting);
      play.setAttribute("aria-label", `Play as ${values.name}`);
      remove.setAttribute("aria-label", `Remove ${values.name}`);
      element.classList.toggle("absent", !values.in_scene || Boolean(values.hidden));
      const parts = [name, conditions, tags, keep, ...own, ...stats, ...lines];
      for (const part of parts) part.update(values);
    },
  };
}

/** Draws only these fields of a sheet, all on show. */
export function partOfCard(fields, access) {
  const sheet = withErrors(access);
  const stats = statsOf(fields, sheet);
  const lines = fields.filter((field) => !isNumber(field)).map((field) => fieldRow(field, sheet));
  const rows = [h("div.stats", {}, elements(stats)), h("div.lines", {}, elements(lines))];
  return {
    element: h("div.card.open", {}, rows, sheet.errors),
    update: (values) => [...stats, ...lines].forEach((part) => part.update(values)),
  };
}

/** Draws the numbers. Of two twins, the first is the present value and the other its maximum. */
function statsOf(fields, sheet) {
  const numbers = fields.filter(isNumber);
  const twinOf = (field) => numbers.find(({ name }) => name === field.twin);
  return numbers
    .filter((field, at) => !numbers.slice(0, at).some((earlier) => earlier.twin === field.name))
    .map((field) => stat(field, twinOf(field), sheet));
}

const elements = (parts) => parts.map((part) => part.element);

/** Adds a place on the card where each field can say what is wrong with it. */
function withErrors(access) {
  const errors = h("div.errors", { role: "alert" });
  const byField = new Map();
  function complain(field, message) {
    byField.get(field.name)?.remove();
    if (message) byField.set(field.name, errors.appendChild(h("p.error", {}, message)));
  }
  return { ...access, errors, complain };
}

/** Draws what the rules have noted on a sheet for now, such as cover. */
function markTags(fields) {
  const element = h("p.marks");
  const list = listIn(element, (text) => h("span", {}, text));
  const words = (field, value) =>
    field.kind === "flag" ? field.label : `${field.label} ${summarise(field, value).join(", ")}`;
  return {
    element,
    update: (values) =>
      list(fields.filter(({ name }) => name in values).map((it) => words(it, values[it.name]))),
  };
}

/** Draws a number, with its maximum and a bar if it has one. */
function stat(field, maximum, sheet) {
  const inputs = [field, maximum].filter(Boolean).map((each) => inlineInput(each, sheet));
  const [now, most] = elements(inputs);
  const fill = h("span");
  const element = h(
    "div.stat",
    { "data-field": field.name },
    h("span.label", { "aria-hidden": "true" }, field.label),
    h("span.value", {}, now, most && h("span.most", {}, "/", most)),
    most && h("span.bar", {}, fill),
  );
  element.classList.toggle("spare", Boolean(sheet.views?.[field.name]));
  element.addEventListener("click", ({ target }) => target.matches("input") || now.focus());
  return {
    element,
    update(values) {
      element.hidden = !(field.name in values);
      element.classList.toggle("nought", !maximum && !values[field.name]);
      inputs.forEach((input) => input.update(values));
      if (!maximum) return;
      const share = Math.min(1, Math.max(0, values[field.name] / values[maximum.name] || 0));
      fill.style.width = `${share * 100}%`;
      const lost = values[field.name] < values[maximum.name];
      element.dataset.level = !lost ? "full" : share > 1 / 3 ? "hurt" : "low";
    },
  };
}
