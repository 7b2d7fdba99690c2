// A form control for any declared field. An editor is {element, read()}.
// Values are sent as they were typed: the tracker checks them, and names what is wrong.

import { h } from "./dom.js";

const EVERY = { value: "", label: "Everything" };

/** Makes the editor for a field. `names` are the characters that it may refer to. */
export function editorFor(field, value, names) {
  if (field.kind === "character") {
    const options = [...new Set([...names, ...[value ?? []].flat()])];
    const asChoice = {
      kind: "choice",
      options: options.map((name) => ({ value: name, label: name })),
    };
    return editorFor({ ...field, ...asChoice }, value, names);
  }
  if (field.kind === "map") return mapEditor(field, value ?? {});
  if (field.many && field.kind === "choice") return checkboxes(field, value ?? []);
  if (field.many) {
    return listEditor(field, value ?? [], (item) =>
      editorFor({ ...field, many: false }, item, names),
    );
  }
  if (field.kind === "record") return recordEditor(field, value ?? {}, names);
  if (field.kind === "flag") return checkbox(field.label, value ?? field.default);
  if (field.kind === "choice") return select(field, value);
  if (field.kind === "prose") return textArea(field, value);
  return textBox(field, value);
}

const kindOf = (field) => (field.long ? "long" : field.kind);

const labelled = (field, control) =>
  h("label.control", { "data-kind": kindOf(field) }, h("span.label", {}, field.label), control);

const group = (field, ...children) =>
  h("fieldset", {}, h("legend.label", {}, field.label), ...children);

function textBox(field, value) {
  const input = h("input", { value: String(value ?? ""), autocomplete: "off" });
  return { element: labelled(field, input), read: () => input.value };
}

/** Makes a text box. It has no maxlength, which would silently cut a paste short. */
function textArea(field, value) {
  const area = h("textarea", { rows: 6, oninput: count, onkeydown }, value);
  const room = h("p.hint");
  function count() {
    const [used, most] = [[...area.value].length, field.most];
    const share = `${used.toLocaleString()} of ${most.toLocaleString()} characters`;
    room.textContent = `${field.hint} ${share}.`;
    room.classList.toggle("error", used > most);
  }
  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
  }
  count();
  return { element: h("div", {}, labelled(field, area), room), read: () => area.value };
}

function checkbox(label, checked) {
  const input = h("input", { type: "checkbox", checked });
  return { element: h("label.check", {}, input, label), read: () => input.checked };
}

function select(field, chosen) {
  const optional = !field.required && field.default === null;
  const options = [...(optional ? [{ value: "", label: "None" }] : []), ...field.options];
  const control = h(
    "select",
    { "aria-label": field.label },
    options.map(({ value, label }) => h("option", { value, selected: value === chosen }, label)),
  );
  return { element: labelled(field, control), read: () => control.value };
}

function checkboxes(field, chosen) {
  const boxes = new Map(
    field.options.map(({ value, label }) => [value, checkbox(label, chosen.includes(value))]),
  );
  // What was there keeps its order, so that saving with no change is no edit.
  const order = [...new Set([...chosen, ...boxes.keys()])];
  return {
    element: group(
      field,
      h(
        "div.checks",
        {},
        [...boxes.values()].map((box) => box.element),
      ),
    ),
    read: () => order.filter((value) => boxes.get(value)?.read() ?? true),
  };
}

function listEditor(field, items, editorOf) {
  const editors = new Set();
  const rows = h("div.rows");
  const more = h(
    "button.quiet",
    { onclick: () => add().querySelector("input, select").focus() },
    "+ Add",
  );
  function add(item) {
    const editor = editorOf(item);
    const onclick = () => {
      editors.delete(editor);
      row.remove();
      more.focus();
    };
    const remove = h("button.quiet", { "aria-label": "Remove", title: "Remove", onclick }, "×");
    const row = h("div.row", {}, editor.element, remove);
    editors.add(editor);
    return rows.appendChild(row);
  }
  items.forEach((item) => add(item));
  return {
    element: group(field, rows, more),
    read: () => [...editors].map((editor) => editor.read()).filter((item) => item !== ""),
  };
}

function recordEditor(field, record, names) {
  const editors = field.fields.map((inner) => editorFor(inner, record[inner.name], names));
  const controls = field.fields.map((inner, at) => {
    const { element } = editors[at];
    const bulky = inner.many || ["record", "map"].includes(inner.kind);
    return bulky ? h("details", {}, h("summary", {}, inner.label), element) : element;
  });
  return {
    element: h("div.record", {}, controls),
    read: () => Object.fromEntries(field.fields.map(({ name }, at) => [name, editors[at].read()])),
  };
}

/** Makes rows of a key and an amount. Where allowed, one bare number stands for all keys. */
function mapEditor(field, value) {
  const options = field.extras.length ? field.options : [...field.options, EVERY];
  const words = field.extras.map((extra) => extra.label);
  const amountField = { label: ["Amount", ...words].join(", or "), kind: "text" };
  const pairs = typeof value === "object" ? Object.entries(value) : [[EVERY.value, value]];
  const list = listEditor(field, pairs, ([chosen, item] = []) => {
    const key = select({ label: "For", kind: "choice", required: true, options }, chosen);
    const word = field.extras.find((extra) => extra.value === item)?.label;
    const amount = textBox(amountField, word ?? item);
    return {
      element: h("div.record", {}, key.element, amount.element),
      read: () => [key.read(), amount.read()],
    };
  });
  function read() {
    const given = list.read();
    const keys = given.map(([key]) => key);
    if (keys.includes(EVERY.value)) {
      if (keys.length > 1) throw new Error(`${field.label}: ${EVERY.label} must be the only row`);
      return given[0][1];
    }
    const twice = keys.find((key, at) => keys.indexOf(key) !== at);
    if (twice) throw new Error(`${field.label}: ${twice} is given twice`);
    return Object.fromEntries(given);
  }
  return { element: list.element, read };
}
