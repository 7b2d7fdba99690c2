// Narrative tokens as named counters, and the form that makes or changes one.

import { h, setText } from "/static/js/dom.js";
import {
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

const reading = ({ value, most }) => (most ? `${value}/${most}` : String(value));

export function counterList(context) {
  const element = h("ul.kit-counters", { "aria-label": "Counters" });
  const list = rowsIn(element, () => counterPill(context));
  return { element, update: () => list(context.state.counters) };
}

function counterPill(context) {
  let item;
  const route = () => ["counters", item.id];
  const step = (by) => context.act(route(), { do: "step", by });
  const onclick = () => openCounter(context, item);
  const title = h("button.kit-name", { "aria-haspopup": "dialog", onclick });
  const less = h("button.kit-step", { onclick: () => step(-1) });
  const more = h("button.kit-step", { onclick: () => step(1) });
  const value = h("b");
  const lag = h("span.kit-where");
  const show = press("button.quiet", "", () =>
    context.act(route(), { do: item.shown && !lags() ? "hide" : "show" }),
  );
  const element = h("li", {}, title, less, value, more, lag, show);

  /** Undoing a secret change cannot tell the players. */
  const lags = () => item.shown?.name !== item.name || reading(item.shown) !== reading(item);

  function update(latest) {
    item = latest;
    const verb = !item.shown ? "Show" : lags() ? "Update" : "Hide";
    element.classList.toggle("seen", Boolean(item.shown));
    element.classList.toggle("full", item.value === item.most);
    name(title, item.name, `Edit ${item.name}`);
    title.title = `${item.name}: ${item.shown ? "the players see it" : "secret"}`;
    name(less, "−", `${item.name}: one less`);
    name(more, "+", `${item.name}: one more`);
    name(show, verb, `${verb} ${item.name}`);
    setText(value, reading(item));
    setText(lag, verb === "Update" ? `They see ${reading(item.shown)}` : "");
  }

  return { element, update };
}

/** Edits an item, or with none makes one. */
export function openCounter(context, item) {
  const title = nameInput(item?.name);
  const value = numberInput(item?.value ?? 0, { required: true });
  const most = numberInput(item?.most, { placeholder: "None" });
  const shown = h("input", { type: "checkbox" });
  title.placeholder = "Such as Alarm, or Hours to dawn";

  function save(overrule) {
    const values = { name: title.value, value: numberIn(value, "Value", item?.value) };
    values.most = numberIn(most, "Maximum", item?.most);
    if (!item) return context.ask("POST", ["counters"], { ...values, shown: shown.checked });
    const edit = editOf(item, values);
    return context.ask("PATCH", ["counters", item.id], overrule ? { ...edit, was: {} } : edit);
  }

  openForm({
    title: item ? "Counter" : "New counter",
    verb: item ? "Save" : "Add",
    controls: [
      control("Name", title),
      h("div.pick", {}, control(item ? "Value" : "Starts at", value), control("Maximum", most)),
      !item && tick("Show it to the players", shown),
    ],
    save,
    remove: item && (() => context.ask("DELETE", ["counters", item.id])),
  });
}
