// What is on the table, as the players see it: characters, clues and counters.

import { h } from "../dom.js";

const MAX_PIPS = 8;
const LONG_TEXT = 300; // A text with more characters gets a whole row.

export function drawCharacter(card) {
  const { name, ally, away, down, acting, conditions, slots, stats, notes } = card;
  const tags = [
    acting && h("span.tag.acting", {}, "To act"),
    conditions.map((text) => h("span.tag.bad", {}, text)),
    down && !conditions.length && h("span.tag.bad", {}, "Out"),
    ally && h("span.tag", {}, "Ally"),
    away && h("span.tag", {}, "Away"),
  ];
  return h(
    down || away ? "article.sheet.faded" : "article.sheet",
    { "aria-label": name, "aria-current": String(acting) },
    h("header", {}, h("h3", {}, name), ...tags),
    slots.length > 0 && drawSlots(slots, card.slots_label),
    stats.length > 0 && h("dl.figures", {}, stats.map(drawFigure)),
    notes.length > 0 && h("p.tags", {}, notes.map((text) => h("span.tag", {}, text))),
  );
}

const drawSlots = (slots, label) =>
  h(
    "ul.slots",
    { "aria-label": label },
    slots.map(({ kind, text }) => h("li", { "data-kind": kind }, text)),
  );

function drawFigure({ label, value, most, harm }) {
  const share = most ? Math.min(1, Math.max(0, value / most)) : 0;
  const left = harm ? 1 - share : share;
  const level = !most || left === 1 ? "full" : left > 1 / 3 ? "hurt" : "low";
  const fill = h("span");
  fill.style.width = `${share * 100}%`;
  return h(
    most ? "div.figure.gauged" : "div.figure",
    { "data-level": level },
    h("dt", {}, label),
    h(
      "dd",
      {},
      h("b", {}, String(value)),
      most !== null && h("small", {}, `/${most}`),
      most > 0 && h("span.gauge", {}, fill),
    ),
  );
}

export function drawComponent({ name, kind, text, holder }) {
  return h(
    text.length > LONG_TEXT ? "article.sheet.long" : "article.sheet",
    { "aria-label": name },
    h("header", {}, h("h3", {}, name)),
    h("p.kind", {}, kind, holder && ` · ${holder}`),
    text && h("p.text", {}, text),
  );
}

export function drawCounter({ name, value, most }) {
  const figure = most ? `${value} of ${most}` : String(value);
  if (!most || most > MAX_PIPS || value > most) {
    return h("li", {}, h("span", {}, name), " ", h("b", {}, figure));
  }
  const pips = Array.from({ length: most }, (_, at) => h(at < value ? "i.full" : "i"));
  const row = h("span.tokens", { role: "img", "aria-label": figure }, pips);
  return h("li", {}, h("span", {}, name), row);
}
