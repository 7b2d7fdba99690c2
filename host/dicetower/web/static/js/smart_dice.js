// The smart dice: finding them, whose each is, and what became of each throw.

import { byId, h, listIn, same, setText, toast } from "./dom.js";
import { send } from "./http.js";

const SIZES = ["d4", "d6", "d8", "d10", "d00", "d12", "d20", "dF"];
const NOTHING_FOUND = "No new die was found. Shake it awake, and close any app that has it.";

const path = (id) => `/api/dice/${encodeURIComponent(id)}`;
const change = (id, gift) => send("PUT", path(id), gift).catch(toast);

/** Returns {dice(view), players(pcs), roll(roll)}. `caught` gets what each throw has led to. */
export function smartPanel(caught) {
  const find = h("button.quiet", { onclick: search }, "Find Pixels dice");
  const status = h("p.blank", { role: "status" });
  const [kept, found] = [h("ul"), h("ul", { "aria-label": "Found" })];
  const title = h("div.heading", {}, h("h2", { id: "smart-title" }, "Smart dice"), find);
  const section = h("section", { id: "smart", "aria-labelledby": "smart-title" }, title);
  section.append(kept, found, status);
  byId("links").closest("section").after(section);
  const prompt = h("p.why", { id: "smart-prompt", role: "status" });
  byId("unfinished").after(prompt);
  const [listKept, listFound] = [listIn(kept, drawDie), listIn(found, drawFound)];
  let view = null;
  let names = [];
  let roll = null;
  let stale = 0; // The count of the last throw before this roll.
  let searched = false;

  function search() {
    send("POST", "/api/dice/search").catch(toast);
  }

  function words() {
    if (view.notice) return `${view.notice}. Real dice can still be typed in.`;
    if (view.searching) return "Looking for Pixels dice…";
    return searched && !view.found.length ? NOTHING_FOUND : "";
  }

  function draw() {
    if (!view) return;
    listKept(view.dice.map((die) => ({ ...die, names })));
    listFound(view.found);
    setText(status, words());
    const ready = roll?.real && roll.dice && view.dice.some((die) => die.connected);
    const news = view.news.count > stale ? view.news.text : "Or throw a smart die.";
    setText(prompt, ready ? news : "");
  }

  return {
    dice(now) {
      const before = view;
      view = now;
      if (now.searching) searched = true;
      else if (now.found.length || now.dice.length !== before?.dice.length) searched = false;
      if (!before) stale = now.news.count;
      if (before && now.progress && !same(now.progress, before.progress)) caught(now.progress);
      draw();
    },
    players(pcs) {
      names = Object.keys(pcs);
      draw();
    },
    roll(now) {
      if (now?.id !== roll?.id) stale = view?.news.count ?? 0;
      roll = now;
      draw();
    },
  };
}

/** Options are [value, label]. */
function picker(label, options, chosen, pick) {
  const onchange = ({ target }) => pick(options[target.selectedIndex][0]);
  const drawn = options.map(([, text], at) => h("option", { selected: at === chosen }, text));
  return h("select", { "aria-label": label, onchange }, drawn);
}

function drawDie(die) {
  const { id, name, size, characters, connected, battery, last, problem, names } = die;
  const owners = [[], ...names.map((each) => [each]), ...(characters[1] ? [characters] : [])];
  const whose = picker(
    `Whose ${name} is`,
    owners.map((each) => [each, each.length ? `For ${each.join(", ")}` : "For the table"]),
    owners.findIndex((each) => each.join("\n") === characters.join("\n")),
    (each) => change(id, { characters: each }),
  );
  const sizes = [...(size ? [] : [["", "Which size?"]]), ...SIZES.map((each) => [each, each])];
  const asksSize = !die.size_is_its_own && (connected || size);
  const forget = () => send("DELETE", path(id)).catch(toast);
  const link = connected ? "Connected" : "Not connected";
  const facts = [size, link, battery !== null && `${battery}%`].filter(Boolean).join(" · ");
  return h(
    "li.link",
    { "data-state": !connected ? "away" : size ? "connected" : "astray" },
    h("p", {}, h("strong", { title: id }, name), " ", h("span", {}, facts)),
    h(
      "p.facts",
      {},
      whose,
      asksSize &&
        picker(`Size of ${name}`, sizes, SIZES.indexOf(size), (each) => change(id, { size: each })),
      h("button.quiet", { onclick: forget, "aria-label": `Forget ${name}` }, "Forget"),
    ),
    (problem || last) && h("p.why", {}, problem || last),
  );
}

function drawFound({ id, name }) {
  const add = h("button", { onclick: () => change(id, {}), "aria-label": `Add ${name}` }, "Add");
  return h("li.link", {}, h("p.facts", {}, h("span", {}, h("strong", {}, name), " ", id), add));
}
