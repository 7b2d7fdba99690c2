// Builds elements. Strings only ever become text nodes, so what people type stays text.

export const byId = (id) => document.getElementById(id);

/** Builds an element: h("p.note", {title: "…", onclick}, "text"). Falsy children are left out. */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

/** Makes these the children, moving as few as it can: an element that moves loses the focus. */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Returns a function that shows a list in parent, drawing only the items that have changed. */
export function listIn(parent, draw) {
  let drawn = new Map();
  return (items) => {
    const keyed = items.map((item) => [JSON.stringify(item), item]);
    drawn = new Map(keyed.map(([key, item]) => [key, drawn.get(key) ?? draw(item)]));
    arrange(parent, [...drawn.values()]);
  };
}

/** Sets the text unless it is the same, which a screen reader would otherwise read out again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const isTextField = (element) =>
  element.matches("textarea, input:not([type=radio], [type=checkbox])");

/**
 * Selects a field's text whenever it is entered, so that typing replaces it. Enter ends an entry,
 * though the field keeps the focus. A further click places the caret, unless `everyClick`.
 */
export function selectOnEntry(input, everyClick = false) {
  let entering = true;
  input.addEventListener("focus", () => entering && input.select());
  // Switching to another window is not leaving the field: the typing may be half done.
  input.addEventListener("blur", () => (entering ||= document.activeElement !== input));
  input.addEventListener("keydown", (event) => (entering = event.key === "Enter"));
  input.addEventListener("mousedown", (event) => {
    if (event.button !== 0 || !input.value || !(entering || everyClick)) return;
    event.preventDefault(); // The click would put the caret in place of the selection.
    input.focus();
    input.select();
    entering = false;
  });
}

/** Shows why something failed that has no better place to say so. */
export function toast(error) {
  const note = h("p.alert", {}, error.message);
  note.append(h("button.quiet", { onclick: () => note.remove() }, "Dismiss"));
  byId("toast").replaceChildren(note);
  setTimeout(() => note.remove(), 10_000);
}
