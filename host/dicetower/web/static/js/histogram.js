// One finding on a die: its verdict, and a bar for each face with a line where a fair one would be.

import { h } from "./dom.js";

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });

export function drawFinding(heading, title, whose, finding) {
  const { rolls, verdict, headline, text, histograms } = finding;
  const facts = [`${number(rolls)} ${rolls === 1 ? "roll" : "rolls"}`, whose, statistic(finding)];
  return h(
    "section.finding",
    { "data-verdict": verdict },
    h("header", {}, h(heading, {}, title), h("b", {}, headline)),
    h("p.facts", {}, facts.filter(Boolean).join(" · ")),
    histograms.map((each) => drawHistogram(each, each.title !== "Faces")),
    h("p", {}, text),
  );
}

function statistic({ chi_squared: value, degrees }) {
  if (degrees === null) return "";
  return `χ² ${number(value)} on ${degrees} df`;
}

function drawHistogram({ title, bars }, captioned) {
  const most = Math.max(...bars.flatMap(({ count, expected }) => [count, expected]));
  // Where all the numbers would not fit side by side, they are in each bar's tooltip.
  const crowded = bars.length * number(Math.round(most)).length > 44;
  const drawn = bars.map(({ face, count, expected }) => {
    const said = `${face}: ${number(count)}, where ${number(expected)} were expected`;
    const column = h("span.column");
    column.style.setProperty("--count", count / most);
    column.style.setProperty("--expected", expected / most);
    return h(
      "div",
      { title: said, role: "img", "aria-label": said },
      !crowded && h("small", {}, number(count)),
      column,
      h("span", {}, face),
    );
  });
  return h("figure", {}, captioned && h("figcaption", {}, title), h("div.histogram", {}, drawn));
}
