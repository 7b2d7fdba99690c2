// What a roll would come to: its odds as bars, or why it would be refused.

import { h, same, setText } from "./dom.js";
import { toneOf } from "./entry.js";

/** Shows the odds of the newest intent. They can take seconds, so one request is out at a time. */
export function oddsView(element, playApi) {
  let wanted = null;
  let asking = false;
  let shown = null;

  async function ask() {
    asking = true;
    for (let asked; wanted && asked !== wanted; ) {
      asked = wanted;
      const preview = await playApi.ask("preview", asked).catch(() => ({}));
      if (asked === wanted) draw(preview);
    }
    asking = false;
  }

  function draw(preview) {
    element.setAttribute("aria-busy", false);
    if (same(preview, shown)) return;
    shown = preview;
    const { problem, outcomes, totals, note } = preview;
    const parts = [
      problem && drawProblem(preview),
      outcomes && drawOutcomes(preview),
      totals && drawTotals(preview),
      note && h("p.why", {}, note),
    ];
    element.replaceChildren(...parts.filter(Boolean));
  }

  function clear() {
    wanted = null;
    draw({});
  }

  return {
    clear,
    show(intent) {
      wanted = intent;
      element.setAttribute("aria-busy", true);
      if (!asking) ask();
    },
  };
}

function drawProblem({ problem, text, at }) {
  const letters = [...(text ?? "")];
  const [before, after] = [letters.slice(0, at), letters.slice(at + 1)].map((it) => it.join(""));
  return h(
    "div.warning",
    {},
    text && h("p.misread", {}, before, h("mark", {}, letters[at] ?? " "), after),
    h("p", {}, problem),
  );
}

function drawOutcomes({ columns, outcomes }) {
  const cell = (tag, at, ...children) =>
    h(columns[at].chosen ? tag : `${tag}.other`, { scope: tag === "th" && "col" }, ...children);
  const headings = columns.map(({ label }, at) => cell("th", at, label));
  const rows = outcomes.map(({ name, label, bars }) =>
    h(
      "tr",
      { "data-tone": toneOf(name) },
      h("th", { scope: "row" }, label),
      bars.map(({ share, percent }, at) =>
        cell("td", at, h("div", {}, h("span.bar", {}, sized("width", share)), percent)),
      ),
    ),
  );
  return h(
    "table",
    { "aria-label": "Odds" },
    columns.length > 1 && h("thead", {}, h("tr", {}, h("td"), headings)),
    h("tbody", {}, rows),
  );
}

function drawTotals({ totals, mean }) {
  const most = Math.max(...totals.map(({ share }) => share));
  const [least, greatest] = [totals[0].low, totals.at(-1).high];
  const usual = `Mean ${mean}`;
  const reading = h("b", {}, usual);
  const bars = totals.map(({ low, high, share, percent, more }) => {
    const span = low === high ? low : `${low} to ${high}`;
    const words = `${span}: ${percent} · ${low} or more: ${more}`;
    const onpointerenter = () => setText(reading, words);
    return h("li", { "aria-label": words, onpointerenter }, sized("height", share / most));
  });
  const onpointerleave = (event) => event.pointerType === "mouse" && setText(reading, usual);
  return h(
    "div",
    {},
    h("ol.totals", { "aria-label": "Odds", onpointerleave }, bars),
    h("p.axis", {}, h("span", {}, String(least)), reading, h("span", {}, String(greatest))),
  );
}

function sized(side, share) {
  const bar = h("span");
  bar.style[side] = `${share * 100}%`;
  return bar;
}
