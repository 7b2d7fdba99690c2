// Makes a character step by step, playing the game's `create` action through the Play panel.

import { dialog } from "../dialog.js";
import { h, setText, toast } from "../dom.js";
import { drawDice } from "../entry.js";
import { campaignPath, send } from "../http.js";
import { cardOf } from "../party.js";
import { ignoreRepeats } from "../play.js";
import { rollForm } from "../pending_roll.js";
import { guideFor } from "./guides.js";
import { equipmentStep } from "./equipment_step.js";
import { choices, drawQuestions } from "./questions.js";

const CREATE = "create";
const DICE = {
  name: "dice",
  label: "Dice",
  options: [
    { value: "generated", label: "Roll for me" },
    { value: "real", label: "I throw my own" },
  ],
};
const DICE_MEANINGS = { generated: "The tracker rolls them", real: "You type in the faces" };

export function guideDialog(games, playApi) {
  const trail = h("ol.trail");
  const body = h("div.step");
  const element = dialog("guide", "New character", trail, body);
  let campaign = null;
  let party = null;
  let making = null; // Everything about the character in hand.

  const isLast = () => making.at === making.guide.steps.length - 1;
  const given = () =>
    Object.fromEntries(Object.entries(making.values).filter(([, it]) => it.length));

  async function open() {
    const { id, game } = campaign;
    const { action, params } = await playApi.ask("form", { who: "", action: CREATE });
    if (element.open || id !== campaign.id) return;
    const guide = guideFor(games[game], params);
    const asked = params.filter(({ name }) => guide.steps.some((step) => name in step.asks));
    const values = Object.fromEntries(asked.map(({ name, value }) => [name, value]));
    making = { guide, params, values, dice: action.dice, real: playApi.real(), at: 0 };
    element.showModal();
    drawStep(0);
  }

  function draw(at, ...children) {
    const titles = [...making.guide.steps.map((step) => step.title), "Finish"];
    const items = titles.map((title, place) =>
      h("li", { "aria-current": place === at && "step" }, title),
    );
    trail.replaceChildren(...items);
    body.replaceChildren(...children.filter(Boolean));
    (body.querySelector("input:checked") ?? body.querySelector("input, select, button")).focus();
  }

  function drawStep(at) {
    const mine = Object.assign(making, { at, roll: null });
    const step = mine.guide.steps[at];
    const problem = h("p.error", { role: "alert" });
    const rolls = isLast() && mine.dice;
    const dice = choices(DICE, DICE_MEANINGS, () => (mine.real = dice.read()[0] === "real"));
    dice.write([mine.real ? "real" : "generated"]);
    const actions = h(
      "div.actions",
      {},
      h("button.primary", { type: "submit" }, !isLast() ? "Next" : rolls ? "Roll" : "Create"),
      at > 0 && h("button", { onclick: () => mine.busy || drawStep(at - 1) }, "Back"),
    );
    async function onsubmit(event) {
      event.preventDefault();
      if (mine.busy) return;
      mine.busy = true;
      try {
        if (isLast()) return progress(mine, await playApi.start(CREATE, given(), mine.real));
        await check(at);
        if (mine === making) drawStep(at + 1);
      } catch (refusal) {
        setText(problem, refusal.message);
      } finally {
        mine.busy = false;
      }
    }
    const questions = drawQuestions(step, mine.params, mine.values);
    const parts = [h("p", {}, step.text), ...questions, rolls && dice.element, problem, actions];
    draw(at, h("form", { novalidate: true, onsubmit }, parts));
  }

  /** Checks a step by asking for the odds, so that a refusal appears while the step is on show. */
  function check(at) {
    const later = making.guide.steps.slice(at + 1).flatMap((step) => Object.keys(step.asks));
    const params = Object.entries(given()).filter(([name]) => !later.includes(name));
    const intent = { action: CREATE, params: Object.fromEntries(params) };
    return send("POST", campaignPath(campaign.id, "odds"), intent);
  }

  function progress(mine, { entry, roll }) {
    if (mine !== making) return;
    Object.assign(mine, { entry, roll });
    if (entry) drawEquipment();
    else drawRoll();
  }

  playApi.watchers.push((now) => {
    // The event that ends a roll may come first, and has then gone back to the last step.
    const ours = now.id === (making?.roll?.id ?? making?.seen) && !making.entry;
    if (ours && element.open && (now.entry || making.roll)) progress(making, now);
  });

  function drawRoll() {
    const mine = making;
    // The form stays, and with it whatever has been typed.
    if (body.contains(mine.throwing?.form ?? null)) {
      const { form, show } = mine.throwing;
      show(mine.roll);
      if (form.contains(document.activeElement)) return;
      const empty = [...form.querySelectorAll("input")].find(({ value }) => !value);
      return (empty ?? form.querySelector("input, button")).focus();
    }
    const form = h("form.throwing", { "aria-label": "Real dice" });
    const ours = {
      typedPath: playApi.typedPath,
      async advance(route, answer) {
        mine.busy = true;
        try {
          progress(mine, await playApi.advance(route, answer));
        } finally {
          mine.busy = false;
        }
      },
      abandon: (id) => playApi.abandon(id).then(() => mine === making && drawStep(mine.at)),
    };
    mine.throwing = { form, show: rollForm(ours, form) };
    mine.throwing.show(mine.roll);
    draw(mine.at, h("p", {}, "Throw the dice and type each face. Space goes to the next."), form);
  }

  /** Shows the last step once both the answer and the new sheet have come, in either order. */
  function drawEquipment() {
    const { entry, guide } = making;
    if (party.position < entry.position) return;
    const sheet = party.characters.find(({ values }) => values.name === entry.title);
    if (!sheet) return element.close();
    const { fields } = guide.after;
    const equipment = equipmentStep(campaign, games[campaign.game], fields, party, sheet.id);
    making.equipment = equipment;
    const onclick = async () => (await equipment.settle()) && element.close();
    const done = h("button.primary", { onclick }, "Done");
    draw(
      guide.steps.length,
      h("h3", {}, `${entry.title} has joined`),
      entry.dice.length > 0 && drawDice(entry.dice),
      h("p", {}, guide.after.text),
      equipment.element,
      h("div.actions", {}, done),
    );
    done.focus();
  }

  /** Follows the unfinished roll, which another tab may finish or give up. */
  function followRoll(held) {
    if (held?.id === making.roll.id) making.seen = held.id;
    else if (making.seen === making.roll.id && !making.busy) drawStep(making.at);
  }

  ignoreRepeats(element);
  element.addEventListener("close", () => {
    if (element.open || !making) return;
    const { roll, equipment, throwing } = making;
    making = null;
    throwing?.show(null);
    body.replaceChildren();
    if (roll && !roll.thrown.length) playApi.abandon(roll.id).catch(toast);
    const card = equipment && cardOf(equipment.id);
    card?.scrollIntoView({ block: "nearest" });
    card?.querySelector(".play-as").focus();
  });

  return {
    open: () => open().catch(toast),
    close: () => element.close(),
    show(current, overview) {
      campaign = current;
      party = overview.party;
      if (!making || !element.open) return;
      if (making.equipment) {
        if (!making.equipment.show(party)) element.close();
      } else if (making.entry) drawEquipment();
      else if (making.roll) followRoll(overview.play.roll);
    },
  };
}
