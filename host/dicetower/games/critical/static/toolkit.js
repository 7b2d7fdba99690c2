// Critical's GM toolkit, above the party. Each campaign keeps its own, so that what is being typed
// survives even a switch made in another tab, and is saved where it was meant.

import { arrange, byId, h, setText } from "/static/js/dom.js";
import { campaignPath, queue, send } from "/static/js/http.js";
import { clockView } from "./toolkit/clock.js";
import { componentList, openComponent } from "./toolkit/components.js";
import { counterList, openCounter } from "./toolkit/counters.js";
import { healingDialog } from "./toolkit/healing.js";
import { opener, press } from "./toolkit/parts.js";
import { prepareDialog } from "./toolkit/prepare.js";
import { sceneView } from "./toolkit/scene.js";

const FOLDED = "dicetower-toolkit-folded";

export function mount() {
  const section = h("section", { id: "toolkit", "aria-label": "GM's toolkit", hidden: true });
  byId("sheets").before(section);
  const kits = new Map();
  addEventListener("keydown", (event) => {
    if (event.key?.toLowerCase() !== "t" || section.hidden) return;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const typing = "select, textarea, dialog, input:not([type=radio], [type=checkbox])";
    if (event.target.closest(typing)) return;
    event.preventDefault();
    section.querySelector(".kit-run").focus();
  });
  return (campaign, { toolkit, party }) => {
    section.hidden = !toolkit;
    // Healing is for those at the table now, unlike what is being prepared.
    for (const id of kits.keys()) if (id !== campaign?.id) byId(`healing-${id}`).close();
    if (!toolkit) return;
    if (!kits.has(campaign.id)) kits.set(campaign.id, kit(campaign.id));
    const { element, show } = kits.get(campaign.id);
    show(toolkit, party);
    arrange(section, [element]);
  };
}

function kit(campaignId) {
  const inTurn = queue();
  const problem = h("p.error", { role: "alert" });
  let heard = 0; // The position of the last overview.

  /** What the parts work with. */
  const context = {
    id: campaignId,
    state: null,
    pcs: [],
    /** A body that is a function is worked out when the requests before it are done. */
    ask: (method, route, body) =>
      inTurn(async () => {
        const path = campaignPath(campaignId, "toolkit", ...route);
        const state = await send(method, path, typeof body === "function" ? body() : body);
        setText(problem, "");
        if (state.position > context.state.position) update(state);
      }),
    act: (route, body) => context.ask("POST", route, body).catch(context.complain),
    complain: (error) => setText(problem, error.message),
  };

  const heading = h("button.kit-fold", { onclick: () => fold(!panel.hidden) });
  const [clock, scene, counters] = [clockView, sceneView, counterList].map((make) => make(context));
  const components = componentList(context, atHand, context.complain);
  const [healing, prepare] = [healingDialog(context), prepareDialog(context)];
  const recharge = () =>
    send("POST", campaignPath(campaignId, "play"), { action: "recharge" }).catch(context.complain);
  const endEpisode = () =>
    context.act(["end"], { what: "episode", episode: context.state.episode });
  const tools = h(
    "div.kit-tools",
    {},
    opener("Healing", healing.open),
    press("button.quiet", "Recharge", recharge, "Restores every use of everyone's equipment"),
    opener("+ Component", () => openComponent(context), "New component"),
    opener("+ Counter", () => openCounter(context), "New counter"),
    opener("Prepare", prepare.open),
    press("button.quiet.kit-last", "End episode", endEpisode, "What is shown or lent goes back"),
  );
  const panel = h("div.panel", {}, scene.element, counters.element, components.element, tools);
  const top = h("div.heading", {}, h("h2", {}, heading), clock.element);
  const element = h("div.kit", {}, top, panel, problem);

  /** Leaves only the clock, to make room for a fight's cards. */
  function fold(folded) {
    panel.hidden = folded;
    heading.setAttribute("aria-expanded", String(!folded));
    heading.title = folded ? "Open the toolkit" : "Fold the toolkit away";
    localStorage.setItem(FOLDED, folded ? "yes" : "no");
  }

  function update(state) {
    context.state = state;
    setText(heading, `Episode ${state.episode} · Scene ${state.scene}`);
    for (const part of [clock, scene, counters, components, healing, prepare]) part.update();
  }

  function show(state, party) {
    context.pcs = party.characters.map(({ values }) => values).filter(({ side }) => side === "pc");
    // An answer can overtake an overview. Only a restored backup really goes back.
    const overtaken = state.position >= heard && state.position < context.state?.position;
    heard = state.position;
    update(overtaken ? context.state : state);
  }

  fold(localStorage.getItem(FOLDED) === "yes");
  return { element, show };
}

/** This episode's components come before those that the party has kept from earlier ones. */
function atHand({ components, episode }) {
  const old = ({ due }) => Number(due < episode);
  return components.filter((each) => each.at_hand).sort((a, b) => old(a) - old(b));
}
