// Clue cards, clue tokens and other things: a line for each, and the form that prepares one.

import { h, setText } from "/static/js/dom.js";
import {
  chip,
  control,
  editOf,
  name,
  nameInput,
  numberIn,
  numberInput,
  openForm,
  press,
  rowsIn,
  tick,
} from "./parts.js";

const KINDS = { card: "Clue card", token: "Clue token", other: "Other" };

const isOut = ({ place }) => place === "shown" || place === "given";

function whereabouts({ place, holder, lent, due }, episode) {
  if (place === "given") return `${lent ? "Lent to" : "With"} ${holder ?? "the party"}`;
  if (place === "secret" && due > episode) return `Episode ${due}`;
  return { secret: "Secret", shown: "Shown", used: "Used", back: "Taken back" }[place];
}

/** Lists the components that `wanted` picks from the toolkit's state. */
export function componentList(context, wanted, complain) {
  const element = h("ul.kit-things", { "aria-label": "Components" });
  const list = rowsIn(element, () => componentRow(context, complain));
  return { element, update: () => list(wanted(context.state)) };
}

function componentRow(context, complain) {
  let item;
  const move = (action, to) =>
    context.ask("POST", ["components", item.id], { do: action, to }).catch(complain);
  const icon = h("span.kit-icon", { role: "img" });
  const onclick = () => openComponent(context, item);
  const title = h("button.kit-name", { "aria-haspopup": "dialog", onclick });
  const where = h("span.kit-where");
  const use = press("button", "Use", () => {
    show.focus(); // This one is about to go.
    move("use");
  });
  const show = press("button.kit-show", "", () => move(isOut(item) ? "take-back" : "show"));
  const give = press("button", "Give", () => offer(takers.hidden));
  const takers = h("div.chips.kit-takers", { role: "group", hidden: true });
  const line = [icon, h("div.kit-what", {}, title, where), use, show, give, takers];
  const element = h("li", { onkeydown, onfocusout }, line);

  function offer(open) {
    takers.hidden = !open;
    give.setAttribute("aria-expanded", String(open));
    if (!open) return;
    const taker = (text, to) =>
      press("button.chip", text, () => {
        give.focus();
        offer(false);
        move("give", to);
      });
    const pcs = context.pcs.filter((pc) => !pc.hidden).map((pc) => taker(pc.name, pc.name));
    takers.replaceChildren(taker("The party"), ...pcs);
    takers.firstChild.focus();
    element.scrollIntoView({ block: "nearest" });
  }

  function onkeydown(event) {
    if (event.key !== "Escape" || takers.hidden) return;
    event.preventDefault();
    give.focus();
    offer(false);
  }

  /** Not for a click: closing would move what is under the pointer before it lands. */
  function onfocusout({ relatedTarget: next }) {
    if (next?.matches(":focus-visible") && !element.contains(next)) offer(false);
  }

  function update(latest) {
    item = latest;
    const verb = isOut(item) ? "Take back" : "Show";
    Object.assign(element.dataset, { kind: item.kind, place: item.place });
    icon.setAttribute("aria-label", (icon.title = KINDS[item.kind]));
    name(title, item.name, `Edit ${item.name}`);
    title.title = [item.name, item.text].filter(Boolean).join("\n");
    setText(where, (where.title = whereabouts(item, context.state.episode)));
    name(show, verb, `${verb} ${item.name}`);
    name(give, "Give", `Give ${item.name}`);
    name(use, "Use", `Use ${item.name}`);
    takers.setAttribute("aria-label", `Give ${item.name} to`);
    use.hidden = item.kind !== "token" || !isOut(item);
  }

  offer(false);
  return { element, update };
}

/** Edits an item, or with none prepares new ones for that episode. */
export function openComponent(context, item, episode = context.state.episode) {
  const start = item ?? { name: "", kind: "card", text: "", lent: false, due: episode };
  const title = nameInput(start.name);
  const kinds = Object.keys(KINDS).map((value) =>
    h("input", { type: "radio", name: "kind", value, checked: value === start.kind }),
  );
  const text = h("textarea", { rows: 4 }, start.text);
  const lent = h("input", { type: "checkbox", checked: start.lent });
  const due = numberInput(start.due, { required: true });
  const another = h("button", { type: "submit" }, "Add, then another");
  const note = h("p.kit-hint", { role: "status" });
  const seen = "The players have this, and will see your changes.";
  note.textContent = item && isOut(item) ? seen : "It stays secret until you show or give it.";

  async function save(overrule, button) {
    const kind = kinds.find((radio) => radio.checked).value;
    const values = { name: title.value, kind, text: text.value, lent: lent.checked };
    values.due = numberIn(due, "Episode", start.due);
    if (item) {
      const edit = editOf(start, values);
      return context.ask("PATCH", ["components", item.id], overrule ? { ...edit, was: {} } : edit);
    }
    await context.ask("POST", ["components"], values);
    if (button !== another) return false;
    note.textContent = `${values.name} is ready, in secret.`;
    title.value = text.value = "";
    title.focus();
    return true;
  }

  const chips = kinds.map((radio) => chip(KINDS[radio.value], radio));
  openForm({
    title: item ? "Component" : "New component",
    verb: item ? "Save" : "Add",
    controls: [
      h("div.kit-pair", {}, control("Name", title), control("Episode", due)),
      h("div.chips", { role: "radiogroup", "aria-label": "Kind" }, chips),
      control("What the players read", text),
      tick("If given, take it back when the episode ends", lent),
      note,
    ],
    extra: item ? [] : [another],
    save,
    remove: item && (() => context.ask("DELETE", ["components", item.id])),
  });
}
