// The Fairness dialog: a histogram and a verdict for each die, kept up to date while it is open.

import { dialog, toolButton } from "./dialog.js";
import { arrange, h, same, setText } from "./dom.js";
import { drawFinding } from "./histogram.js";
import { campaignPath, send } from "./http.js";

const ABOUT =
  "Every die thrown in this campaign counts, even if it was dropped, rerolled or undone. Totals " +
  "and corrected typos do not. Fair dice get a false alarm in at most 1 campaign in 100, though " +
  "looking again and again gives chance more tries. A dashed line marks a fair die's count. A " +
  "mild bias is one face coming up half as often again as it should. To try one real die by " +
  "itself, choose Handheld, then Test a die, on a handheld. Press back twice to finish, and sync.";

export function mount() {
  let campaignId = null;
  let position = null;
  let shownPath = null;
  let asking = false;
  let stale = false;
  let cards = new Map();
  const summary = h("p.outlook", { role: "status" });
  const error = h("p.error", { role: "alert" });
  const list = h("div.dice-list");
  const secrets = h("input", { type: "checkbox", onchange: refresh });
  const tick = h("label.tick", {}, secrets, "With the GM's secret dice");
  const top = h("div.beside", {}, summary, tick);
  const box = dialog("fairness", "Fairness", top, error, list, h("p.about", {}, ABOUT));
  const button = toolButton("Fairness", () => {
    box.showModal();
    refresh();
  });

  const path = () => `${campaignPath(campaignId, "fairness")}?players=${!secrets.checked}`;

  /** Fetches the report, one request at a time, as a long campaign takes seconds to count. */
  async function refresh() {
    if (path() !== shownPath) {
      show([]);
      setText(summary, "Counting…");
    }
    stale = asking;
    if (asking) return;
    asking = true;
    const asked = path();
    try {
      const rows = await send("GET", asked);
      if (asked === path()) {
        show(rows);
        setText(summary, summarise(rows, secrets.checked));
        setText(error, "");
        shownPath = asked;
      }
    } catch (failure) {
      setText(summary, "");
      setText(error, failure.message);
    }
    asking = false;
    if (stale && box.open) refresh();
  }

  function show(rows) {
    shownPath = null;
    const seen = new Map();
    const keyed = rows.map((row) => {
      const kind = JSON.stringify([row.name, row.die, row.source]);
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      const key = kind + seen.get(kind);
      const card = cards.get(key) ?? dieCard();
      card.show(row);
      return [key, card];
    });
    cards = new Map(keyed);
    arrange(list, keyed.map(([, card]) => card.element));
  }

  return (campaign, overview) => {
    const now = overview.party?.position;
    const changed = campaign?.id !== campaignId || now !== position;
    [campaignId, position] = [campaign?.id, now];
    button.hidden = !overview.party;
    if (!overview.party) box.close();
    else if (changed && box.open) refresh();
  };
}

const titleOf = ({ name, die, source }) => (name ? `${name} (${die})` : `${die}, ${source}`);

function summarise(rows, withSecrets) {
  if (!rows.length && withSecrets) return "There are no faces to judge yet.";
  if (!rows.length) return "There are no faces to judge yet, leaving out the GM's secret dice.";
  const suspects = rows.filter((row) => row.verdict === "suspect").map(titleOf);
  if (suspects.length) return `Suspect: ${suspects.join("; ")}.`;
  const judged = rows.some((row) => row.verdict !== "too_few");
  return judged ? "No die is suspect." : "No die has enough rolls to judge yet.";
}

/** Makes a die's card, which is reused so that its list of players stays open as rolls arrive. */
function dieCard() {
  let shown = null;
  const whole = h("div");
  const label = h("summary");
  const people = h("div.dice-list");
  const details = h("details", { ontoggle: drawPeople }, label, people);
  const element = h("article.die-card", {}, whole, details);

  function drawPeople() {
    const drawn = details.open ? shown.players : [];
    people.replaceChildren(...drawn.map((each) => drawFinding("h4", each.player, "", each)));
  }

  function show(row) {
    if (same(row, shown)) return;
    const alone = row.players.length === 1;
    const suspect = (each) => each?.players.some(({ verdict }) => verdict === "suspect");
    if (!alone && suspect(row) && !suspect(shown)) details.open = true;
    shown = row;
    element.setAttribute("aria-label", titleOf(row));
    whole.replaceChildren(drawFinding("h3", titleOf(row), alone ? row.players[0].player : "", row));
    setText(label, `By player (${row.players.length})`);
    details.hidden = alone;
    drawPeople();
  }
  return { element, show };
}
