// Critical's own views, named after their fields: Wounds and Hero tokens are things to click.

import { h, setText } from "/static/js/dom.js";

const MAX_PIPS = 12;

export function hero_tokens(field, sheet) {
  const most = sheet.figures.hero_tokens;
  return counter(field, sheet, (values) => ({
    label: field.label,
    pips: marks(values.hero_tokens, most, "token", "Spend a Hero token", "Give a Hero token"),
    total: values.hero_tokens > most ? String(values.hero_tokens) : "",
  }));
}

export function wounds(field, sheet) {
  const hasCard = ({ side, health }) => side === "npc" || (side === "ally" && health > 0);
  return counter(field, sheet, (values) =>
    hasCard(values) ? foeWounds(values) : woundSlots(values, sheet.figures.slots),
  );
}

function foeWounds({ wounds, health }) {
  const room = Math.max(health, wounds + 1 - Math.sign(health));
  return {
    label: "Wounds",
    pips: marks(wounds, Math.min(room, MAX_PIPS), "wound", "Heal a Wound", "Add a Wound"),
    total: `${wounds} of ${health}`,
  };
}

/** Lays out a PC's slots, which Wounds, Statuses and Exhausted fill. One more puts them Out. */
function woundSlots({ wounds, conditions, statuses }, slots) {
  const cards = [
    ...(conditions.includes("exhausted") ? ["Exhausted"] : []),
    ...statuses.map((status) => status.name),
  ].map((text) => ({ kind: "slot status", text, action: text, step: 0 }));
  const out = conditions.includes("out");
  if (out) cards.push({ kind: "slot filled", text: "Out", action: "Clear Out", clears: "out" });
  const room = Math.min(Math.max(slots - cards.length, wounds), MAX_PIPS);
  const rest = marks(wounds, out ? wounds : room, "slot", "Heal a Wound", "Add a Wound");
  const named = (pip) => ({ ...pip, text: pip.step < 0 ? "Wound" : "Empty" });
  const pips = [...cards, ...rest.map(named)];
  if (!out && cards.length + wounds >= slots)
    pips.push({ kind: "slot last", text: "+ Out", action: "Add a Wound, and go Out", step: 1 });
  return {
    label: "Wound slots",
    pips,
    total: wounds > MAX_PIPS ? String(wounds) : "",
  };
}

function marks(count, room, kind, take, give) {
  return Array.from({ length: room }, (_, at) =>
    at < count
      ? { kind: `${kind} filled`, action: take, step: -1 }
      : { kind, action: give, step: 1 },
  );
}

/** Draws a row of pips. A click on one adds its step to the field, or `clears` a condition. */
function counter(field, sheet, describe) {
  const label = h("span.label");
  const row = h("span.pips");
  const total = h("span.total");
  const element = h("div.counter", { role: "group", "data-field": field.name }, label, row, total);
  let count = 0;
  let conditions = [];
  let pips = [];

  function change({ step, clears }) {
    const plan = () =>
      clears
        ? { values: { conditions: conditions.filter((it) => it !== clears) }, was: { conditions } }
        : { values: { [field.name]: count + step }, was: { [field.name]: count } };
    sheet.edit(plan).then(
      () => sheet.complain(field, ""),
      (error) => sheet.complain(field, error.message),
    );
  }

  return {
    element,
    update(values) {
      const view = describe(values);
      count = values[field.name];
      conditions = values.conditions;
      pips = view.pips;
      setText(label, view.label);
      setText(total, view.total);
      element.setAttribute("aria-label", `${view.label}: ${count}`);
      // The buttons are reused, so that the one just pressed keeps the focus.
      while (row.children.length > pips.length) row.lastChild.remove();
      pips.forEach(({ kind, text, action, step, clears }, at) => {
        const onclick = () => change(pips[at]);
        const button = row.children[at] ?? row.appendChild(h("button", { onclick }));
        const disabled = !(step || clears);
        Object.assign(button, { className: `pip ${kind}`, title: action, disabled });
        button.setAttribute("aria-label", action);
        setText(button, text ?? "");
      });
    },
  };
}
