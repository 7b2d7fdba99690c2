// Bastionland's cast: makes someone up, and with one click makes them an NPC.

import { dialog } from "/static/js/dialog.js";
import { arrange, h, setText } from "/static/js/dom.js";
import { queue, send } from "/static/js/http.js";
import { ignoreRepeats } from "/static/js/play.js";
import { undoMessage } from "/static/js/library/undo_message.js";

const KINDS = ["Person", "Crowd", "Mockery", "Machine", "Alien", "Monstrosity"];

export function npcGenerator(store) {
  const chips = KINDS.map((label, at) => {
    const radio = { type: "radio", name: "cast-kind", value: label.toLowerCase(), checked: !at };
    return h("label.chip", {}, h("input", radio), label);
  });
  const kinds = h("div.chips", { role: "radiogroup", "aria-label": "Kind", onchange: anew }, chips);
  const lines = h("dl.member", { "aria-live": "polite" });
  const hidden = h("input", { type: "checkbox" });
  const join = h("button.primary", { onclick: add }, "Make it an NPC");
  const save = h("button", { onclick: keep }, "Save to library");
  const again = h("button", { onclick: anew }, "Roll another");
  const seed = h("span.seed");
  const news = undoMessage();
  const element = dialog(
    "cast",
    "The cast",
    h("div.bar-of-tools", {}, kinds, again),
    lines,
    h("div.actions", {}, join, h("label.check", {}, hidden, "Hidden"), seed, save),
    news.element,
  );
  element.classList.add("generator");
  const rows = new Map();
  const inTurn = queue();
  let member = null;
  let rerolls = {};
  let joined = false;

  const attempt = (job) => inTurn(job).catch(news.complain);

  async function cast(body) {
    member = await send("POST", "/api/cast", { ...body, campaign: store.campaign.id });
    rerolls = body.rerolls ?? {};
    mark(false);
    news.clear();
    arrange(lines, member.lines.map(drawLine));
    setText(seed, `Seed ${member.seed}`);
  }

  function anew() {
    const kind = kinds.querySelector(":checked").value;
    attempt(() => cast({ kind }));
  }

  function reroll(part) {
    attempt(() => {
      const counts = { ...rerolls, [part]: (rerolls[part] ?? 0) + 1 };
      return cast({ kind: member.kind, seed: member.seed, rerolls: counts });
    });
  }

  /** Draws a line, reusing its row so that its button keeps the focus. */
  function drawLine({ part, label, text }) {
    if (!rows.has(part)) {
      const name = `Reroll: ${label}`;
      const button = h("button.quiet", { "aria-label": name, title: "Reroll this line" }, "↻");
      button.addEventListener("click", () => reroll(part));
      const said = h("dd", {}, h("span"), button);
      rows.set(part, h("div", { "data-part": part }, h("dt.label", {}, label), said));
    }
    setText(rows.get(part).querySelector("span"), text);
    return rows.get(part);
  }

  /** Marks whether the NPC has been added. `disabled` would drop the focus. */
  function mark(now) {
    joined = now;
    join.setAttribute("aria-disabled", joined);
  }

  function add() {
    attempt(async () => {
      if (joined || !member) return;
      const added = member;
      const { values, notes } = added;
      const { text, undo, warning } = await store.add({ values, notes, hidden: hidden.checked });
      mark(true);
      news.show(text, () => undo().then(() => added === member && mark(false)), warning);
    });
  }

  function keep() {
    attempt(
      async () => member && news.show(`Saved ${(await store.save(member)).name} to the library.`),
    );
  }

  ignoreRepeats(element.querySelector(".actions"));

  return {
    label: "Cast",
    invitation: "Make one up",
    close() {
      element.close();
      member = null;
    },
    open() {
      element.showModal();
      again.focus();
      news.clear();
      if (!member || joined) anew();
    },
  };
}
