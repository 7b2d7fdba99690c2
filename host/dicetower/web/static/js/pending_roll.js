// A roll that waits for real dice or for a choice. The server holds it, and sends it to every tab.

import { byId, h, selectOnEntry, setText } from "./dom.js";
import { drawDice } from "./entry.js";
import { typedReporter } from "./typed_faces.js";

const GENERATE = "?";
const AT_ONCE = "dicetower-at-once";

/** Returns a function that shows the roll in place of the forms, or the forms again on null. */
export function unfinishedView(playApi) {
  const element = byId("unfinished");
  const draw = rollForm(playApi, element);
  let roll = null;
  let origin = null; // What had the focus before the roll.

  return (now) => {
    if (now?.step === roll?.step) return;
    const focused = document.activeElement;
    const ours = focused === document.body || byId("play").contains(focused);
    if (!roll) origin = focused;
    roll = now;
    element.hidden = !roll;
    byId("ready").hidden = byId("dice-kind").hidden = Boolean(roll);
    draw(roll);
    if (!ours || element.contains(document.activeElement)) return;
    const back = origin?.closest("#notation, #saved") ? origin : byId("go");
    const empty = [...element.querySelectorAll("input")].find(({ value }) => !value);
    (empty ?? element.querySelector("input, button") ?? back).focus();
  };
}

/** Returns a function that makes a form ask for what a roll needs, or empties it on null. */
export function rollForm(playApi, element) {
  const error = h("p.error", { role: "alert" });
  let roll = null;
  let answered = null; // The step that an answer has been sent for.

  const inputs = () => [...element.querySelectorAll("input")];
  const reportTyped = typedReporter(playApi);
  const report = () => reportTyped(roll, inputs());
  const atOnce = () => localStorage.getItem(AT_ONCE) === "yes";

  /** Returns a box's part of the answer, as --dice takes it. An empty box's dice are generated. */
  function answerOf({ value, dataset: { word, count = 1 } }) {
    const text = value.trim() || GENERATE;
    if (text === GENERATE) return Array(Number(count)).fill(GENERATE);
    return word ? `${word}=${text}` : text;
  }

  async function answer(body) {
    if (answered === roll.step) return;
    answered = roll.step;
    setText(error, "");
    try {
      await playApi.advance("answer", { step: roll.step, ...body });
    } catch (refusal) {
      answered = null;
      setText(error, refusal.message);
      const wrong = inputs().find(({ value }) => refusal.message.includes(`'${value.trim()}'`));
      wrong?.focus();
      wrong?.select(); // It may have had the focus all along.
    }
  }

  /** Goes to the next die that has no face, or sends them all. */
  function proceed() {
    const empty = inputs().find((input) => !input.value.trim());
    if (empty) empty.focus();
    else send();
  }

  function send() {
    answer({ faces: inputs().flatMap(answerOf) });
  }

  /** Makes a box for each die, or one for each run of dice that a single number will do for. */
  function boxes(dice) {
    const found = [];
    for (let at = 0; at < dice.length; at += 1) {
      const { bulk, place, label } = dice[at];
      if (bulk && atOnce()) {
        const alike = dice.slice(at, at + bulk.count).every((die) => die.label === label);
        const name = `${bulk.word === "total" ? "Total" : "Highest"} of ${bulk.name}`;
        found.push({ ...bulk, name, place, label: alike ? label : "", faces: [] });
        at += bulk.count - 1;
      } else found.push(dice[at]);
    }
    return found;
  }

  function switchWay() {
    localStorage.setItem(AT_ONCE, atOnce() ? "no" : "yes");
    const inBulk = roll.dice.flatMap(({ bulk, place }) =>
      Array.from({ length: bulk?.count ?? 0 }, (_, at) => String(place + at)),
    );
    draw(inputs().filter(({ dataset }) => !inBulk.includes(dataset.place)));
    (inputs().find(({ value }) => !value) ?? inputs()[0]).focus();
  }

  function drawSwitch(dice) {
    const words = dice.flatMap(({ bulk }) => bulk?.word ?? []);
    const totals = words.filter((word) => word === "total").length;
    const what = [...new Set(words)].join(" and ").replace("total", totals > 1 ? "$&s" : "$&");
    const label = atOnce() ? "Enter each die" : `Enter the ${what}`;
    const button = { onclick: switchWay, "aria-keyshortcuts": "=", title: "Or press =" };
    return words.length > 0 && h("button.way", button, label);
  }

  function drawDie({ name, label, faces, hint, place, word, count }, at) {
    const input = h("input", {
      autocomplete: "off",
      autocapitalize: "off",
      placeholder: hint,
      "data-name": name,
      "data-place": place,
      "data-word": word,
      "data-count": count,
    });
    selectOnEntry(input, true);
    input.addEventListener("keydown", (event) => {
      // In the last box it is typed, so that "1 5" is refused and not taken for 15.
      if (![" ", ","].includes(event.key) || !inputs()[at + 1]) return;
      event.preventDefault();
      if (input.value) inputs()[at + 1].focus();
    });
    const pick = (face) => () => {
      input.value = face;
      report();
      proceed();
    };
    return h(
      `div.face${faces.length ? ".own" : hint ? ".wide" : ""}`,
      {},
      h("label.control", {}, h("span", {}, h("b", {}, name), " ", label), input),
      // The keyboard types these instead.
      faces.map((face) => h("button", { tabindex: -1, onclick: pick(face) }, face)),
    );
  }

  function drawQuestion({ problem, options, dice, real }) {
    if (problem) return [h("p.warning", {}, `It cannot go on: ${problem}.`)];
    if (options) {
      const buttons = options.map((label, option) =>
        h("button", { onclick: () => answer({ option }) }, label),
      );
      return [h("div.options", { role: "group", "aria-labelledby": "asked" }, buttons)];
    }
    const submit = (label) => h("button.primary", { type: "submit" }, label);
    if (!dice || !real)
      return [h("p.why", {}, "The sheets have changed meanwhile."), submit("Go on")];
    const rest = h("button", { onclick: send }, "Generate the rest");
    return [
      h("div.faces", {}, boxes(dice).map(drawDie)),
      h("div.actions", {}, submit("Done"), rest, drawSwitch(dice)),
    ];
  }

  function abandon() {
    playApi.abandon(roll.id).catch((failure) => setText(error, failure.message));
  }

  /** Draws the boxes, keeping the caret and what was typed in the `earlier` ones. */
  function draw(earlier) {
    const focused = earlier.find((box) => box === document.activeElement);
    const leave = roll.thrown.length ? "Abandon" : "Cancel";
    const parts = [
      h("p.title", {}, roll.title),
      roll.thrown.length > 0 && drawDice(roll.thrown),
      roll.note && h("p.asked", { id: "asked" }, roll.note),
      ...drawQuestion(roll),
      error,
      h("button.quiet.leave", { onclick: abandon }, leave),
    ];
    setText(error, "");
    element.replaceChildren(...parts.filter(Boolean));
    const keyOf = ({ dataset }) => `${dataset.place} ${dataset.name}`;
    const drawn = new Map(inputs().map((box) => [keyOf(box), box]));
    const late = [];
    for (const old of earlier) {
      const box = drawn.get(keyOf(old));
      if (box) box.value = old.value;
      else if (old.value.trim()) late.push(`${old.value.trim()} (${old.dataset.name})`);
      if (box && old === focused) {
        box.focus();
        box.setSelectionRange(old.selectionStart, old.selectionEnd);
      }
    }
    // A throw can land in the instant before the server hears of a key, and sheets can change.
    if (late.length) setText(error, `Not used, as the roll had moved on: ${late.join(", ")}.`);
    report();
  }

  element.addEventListener("input", report);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    proceed();
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "=" && element.querySelector(".way")) {
      event.preventDefault();
      switchWay();
    }
    // Escape is too easily pressed to give up dice that have been thrown.
    if (event.key === "Escape" && !roll.thrown.length) abandon();
  });

  return (now) => {
    const sameThrow = now?.id === roll?.id && now?.throw === roll?.throw;
    roll = now;
    if (roll) draw(sameThrow ? inputs() : []);
    else {
      element.replaceChildren();
      report();
    }
  };
}
