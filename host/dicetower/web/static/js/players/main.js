// The players' page. It only ever reads, and needs nothing that plain HTTP on a LAN lacks.

import { byId, h, listIn, same, setText } from "../dom.js";
import { themeSwitch } from "../theme.js";
import { drawCharacter, drawComponent, drawCounter } from "./cards.js";
import { watch } from "./connection.js";
import { rollsView } from "./rolls.js";

const TROUBLES = {
  lost: "Connection lost. Trying again…",
  broken: "The tracker cannot read its campaign. Trying again…",
  full: "Too many screens are watching. Waiting for a place…",
  expired: "This link has been replaced. Ask the GM for the new one.",
};
const SCALES = [1.3, 1.2, 1.1, 1, 0.9, 0.8, 0.7, 0.6];
const PAGE_MS = 15_000;
const PANES = [byId("people"), byId("clue-side")];

const showParty = listIn(byId("party"), drawCharacter);
const showFoes = listIn(byId("foes"), drawCharacter);
const showClues = listIn(byId("clues"), drawComponent);
const showRolls = rollsView();
let shownFight = null;
let newestClue = null;
let pager = null;

function showConnection(trouble) {
  setText(byId("connection"), TROUBLES[trouble] ?? "Live");
  document.body.dataset.connection = trouble ? "lost" : "live";
}

function show({ campaign, shared, party, foes, fight, toolkit, log }) {
  showConnection(null);
  byId("waiting").hidden = Boolean(campaign);
  byId("stage").hidden = !campaign;
  setText(byId("name"), campaign?.name ?? "dicetower");
  setText(byId("rules"), campaign?.game ?? "");
  document.title = campaign ? `${campaign.name}: players' view` : "Players' view";
  if (!campaign) return;

  const withTurn = (card) => ({ ...card, acting: fight?.turn.includes(card.name) ?? false });
  showParty(party.map(withTurn));
  showFoes(foes.map(withTurn));
  const clues = toolkit.components.map((component, at) => ({ ...component, at })); // Twins differ.
  showClues(clues.reverse());
  byId("foe-side").hidden = !foes.length;
  byId("clue-side").hidden = !toolkit.components.length;
  byId("pool").replaceChildren(
    ...[...shared.counters, ...toolkit.counters].map(drawCounter),
    ...shared.notes.map((text) => h("li", {}, h("b", {}, text))),
  );
  showScene(toolkit.scene);
  showFight(fight);
  showRolls(campaign.name, log);
  fit();
  if (!same(clues[0], newestClue)) {
    newestClue = clues[0];
    byId("clue-side").scrollTop = 0;
    restartPaging();
  }
}

function showScene(scene) {
  const { title = "", kind = "" } = scene ?? {};
  byId("scene").hidden = !(title || kind);
  byId("scene").replaceChildren(h("b", {}, title), " ", h("span", {}, kind));
}

function showFight(fight) {
  if (same(fight, shownFight)) return; // A screen reader would read it out again.
  shownFight = fight;
  const parts = fight && [
    h("span.round", {}, `Round ${fight.round}`),
    " ",
    h("b", {}, fight.turn.join(", ") || "Nobody can act"),
    fight.later.length > 0 && h("span.later", {}, ` then ${fight.later.join(", ")}`),
  ];
  byId("turn").replaceChildren(...(parts ? [h("p", {}, parts)] : []));
}

/** Gives the cards the largest size at which they all fit, since nobody can scroll a TV. */
function fit() {
  const [people, clues] = PANES;
  const tops = PANES.map((pane) => pane.scrollTop); // Trying other sizes moves them.
  const fits = (pane) => pane.scrollHeight <= pane.clientHeight;
  const newestFits = () => byId("clues").firstChild?.offsetHeight < clues.clientHeight * 0.8;
  const findScale = (scales, enough) =>
    scales.some((scale) => {
      byId("board").style.setProperty("--scale", scale);
      return fits(people) && enough();
    });
  // Small type is no use for clues that need several pages anyway.
  const ordinary = SCALES.filter((scale) => scale <= 1);
  if (!findScale(SCALES, () => fits(clues))) findScale(ordinary, newestFits);
  PANES.forEach((pane, at) => (pane.scrollTop = tops[at]));
}

/** Shows what still does not fit a page at a time. */
function turnPages() {
  for (const pane of PANES) {
    const atEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1;
    pane.scrollTop = atEnd ? 0 : pane.scrollTop + pane.clientHeight * 0.8;
  }
}

function restartPaging() {
  clearInterval(pager);
  pager = setInterval(turnPages, PAGE_MS);
}

for (const use of ["wheel", "touchmove", "keydown"]) addEventListener(use, restartPaging);
byId("connection").before(themeSwitch());
addEventListener("resize", fit);
watch(show, showConnection);
