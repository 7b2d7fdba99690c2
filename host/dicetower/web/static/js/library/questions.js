// One step of the guide: its parameters, each with what it means.

import { h } from "../dom.js";
import { controlFor } from "../params.js";

/** Draws a step's questions, and keeps each parameter's list of words in `values` up to date. */
export function drawQuestions(step, params, values) {
  const controls = new Map();
  function changed(name) {
    values[name] = controls.get(name).read();
    if (!step.either?.includes(name)) return;
    for (const other of step.either.filter((each) => each !== name))
      controls.get(other)?.write((values[other] = []));
  }
  return Object.entries(step.asks).flatMap(([name, meaning]) => {
    const declared = params.find((param) => param.name === name);
    if (step.only?.[name]?.(values) === false) {
      values[name] = [];
      return [];
    }
    const param = { ...declared, label: step.labels?.[name] ?? declared.label };
    const hinted = typeof meaning === "string";
    const control = hinted ? controlFor(param, changed) : choices(param, meaning, changed);
    controls.set(name, control);
    control.write(values[name]);
    if (control.element.hidden) return [];
    if (!hinted) return control.element;
    const hint = h("p.hint", { id: `guide-hint-${name}` }, meaning);
    control.element.querySelector("input, select").setAttribute("aria-describedby", hint.id);
    return h("div.question", {}, control.element, hint);
  });
}

/** Draws every option, with its meaning if it has one. */
export function choices({ name, label, many, options }, meanings, changed) {
  const type = many ? "checkbox" : "radio";
  const onchange = () => changed(name);
  const inputs = options.map(({ value }) =>
    h("input", { type, name: `guide-${name}`, value, onchange }),
  );
  const cards = options.map((option, at) => {
    const meaning = meanings[option.value] && h("small", {}, meanings[option.value]);
    return h("label.choice", {}, inputs[at], h("span", {}, h("b", {}, option.label), " ", meaning));
  });
  const grid = h(Object.keys(meanings).length ? "div.choices" : "div.choices.brief", {}, cards);
  return {
    element: h("fieldset", {}, h("legend.label", {}, label), grid),
    read: () => inputs.filter((input) => input.checked).map((input) => input.value),
    write: (words) => inputs.forEach((input) => (input.checked = words.includes(input.value))),
  };
}
