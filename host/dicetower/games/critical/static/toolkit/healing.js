// An episode's Healing: so many cards for each PC. Wounds go unless the GM picks a Status.

import { dialog } from "/static/js/dialog.js";
import { h, same, setText } from "/static/js/dom.js";
import { chip, rowsIn } from "./parts.js";

const AMOUNTS = [1, 2]; // A PC has no more slots than that.

const statusesOf = ({ statuses, conditions }) => [
  ...statuses.map((status) => status.name),
  ...(conditions.includes("exhausted") ? ["Exhausted"] : []),
];
const wounds = (count) => `${count} ${count === 1 ? "Wound" : "Wounds"}`;

export function healingDialog(context) {
  const chosen = new Map(); // By PC's name, places in their list of Statuses, oldest choice first.
  let cards = AMOUNTS[0];
  let busy = false;

  const amounts = AMOUNTS.map((amount) => {
    const onchange = () => {
      cards = amount;
      update();
    };
    const radio = h("input", { type: "radio", name: "cards", checked: amount === cards, onchange });
    return chip(amount === 1 ? "1 card each" : `${amount} cards each`, radio);
  });
  const patients = h("ul.kit-patients");
  const list = rowsIn(patients, patientRow);
  const blank = h("p.blank", {}, "No PC has a Wound or a Status.");
  const problem = h("p.error", { role: "alert" });
  const submit = h("button.primary", { type: "submit" }, "Heal");
  const form = h(
    "form.kit-form",
    { onsubmit },
    h("div.chips", { role: "radiogroup", "aria-label": "Cards" }, amounts),
    patients,
    blank,
    problem,
    h("div.actions", {}, submit),
  );
  const box = dialog(`healing-${context.id}`, "Healing", form);

  const hurt = () => context.pcs.filter((pc) => pc.wounds || statusesOf(pc).length);
  const picks = (pc) => (chosen.get(pc.name) ?? []).slice(-cards);
  const picked = (pc) => picks(pc).map((at) => statusesOf(pc)[at]);

  function patientRow() {
    const [who, has, outcome] = [h("b"), h("span.kit-where"), h("span.kit-outcome")];
    const chips = h("div.chips", { role: "group" });
    let held = [];

    function statusChip(pc, status, at) {
      const onchange = ({ target }) => {
        const others = picks(pc).filter((other) => other !== at);
        chosen.set(pc.name, target.checked ? [...others, at] : others);
        update();
      };
      return chip(status, h("input", { type: "checkbox", onchange }));
    }

    function show(pc) {
      if (!same(held, statusesOf(pc))) {
        held = statusesOf(pc);
        chosen.delete(pc.name);
        chips.replaceChildren(...held.map((status, at) => statusChip(pc, status, at)));
      }
      chips.querySelectorAll("input").forEach((box, at) => (box.checked = picks(pc).includes(at)));
      chips.setAttribute("aria-label", `${pc.name}'s Statuses to remove`);
      const healed = Math.min(pc.wounds, cards - picks(pc).length);
      const lost = [...picked(pc), ...(healed ? [wounds(healed)] : [])];
      setText(who, pc.name);
      setText(has, pc.wounds ? wounds(pc.wounds) : "");
      setText(outcome, lost.length ? `Removes ${lost.join(" and ")}` : "Pick a Status to remove");
      outcome.classList.toggle("none", !lost.length);
    }

    return { element: h("li", {}, who, has, chips, outcome), update: show };
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    const byName = (read) => Object.fromEntries(context.pcs.map((pc) => [pc.name, read(pc)]));
    const body = { cards, statuses: byName(picked), was: byName((pc) => pc.wounds) };
    try {
      await context.ask("POST", ["healing"], body);
      box.close();
    } catch (error) {
      setText(problem, error.message);
    } finally {
      busy = false;
    }
  }

  function update() {
    list(hurt().map((pc) => ({ ...pc, id: pc.name })));
    const names = new Set(hurt().map((pc) => pc.name));
    for (const name of chosen.keys()) if (!names.has(name)) chosen.delete(name);
    blank.hidden = names.size > 0;
    submit.disabled = !names.size;
  }

  function open() {
    chosen.clear();
    setText(problem, "");
    update();
    box.showModal();
    form.querySelector(":checked").focus();
  }

  return { open, update };
}
