// How each handheld is doing, and what the handhelds have reported.

import { byId, h, listIn, toast } from "./dom.js";
import { send } from "./http.js";

const listHandhelds = listIn(byId("links"), drawHandheld);
export const showNotices = listIn(byId("notices"), drawNotice);

export function showHandhelds(handhelds, campaigns) {
  byId("no-links").hidden = handhelds.length > 0;
  listHandhelds(handhelds.map((handheld) => describe(handheld, campaigns)));
}

function describe({ port, name, connected, campaign, waiting, problem }, campaigns) {
  const current = campaigns.find((each) => each.current);
  const home = campaigns.find((each) => each.id === campaign);
  const elsewhere = Boolean(campaign) && home !== current;
  const foreign = Boolean(campaign) && !home;
  const astray = connected && (elsewhere || foreign || Boolean(problem));
  let words = "In step";
  if (!connected) words = "Not connected";
  else if (foreign) words = "In a campaign that is not on this laptop";
  else if (elsewhere) words = `In ${home.name}`;
  else if (problem) words = "Not in step";
  else if (!campaign) words = "In no campaign yet";
  else if (waiting) words = "Catching up";
  if (waiting) words += ` · ${waiting} waiting`;
  const state = astray ? "astray" : connected ? "connected" : "away";
  return { port, name: name || port, words, problem, state, bring: astray && Boolean(current) };
}

function drawHandheld({ port, name, words, problem, state, bring }) {
  const onclick = () => send("POST", "/page/bring", { port }).catch(toast);
  return h(
    "li.link",
    { "data-state": state },
    h("p", {}, h("strong", { title: port }, name), " ", h("span", {}, words)),
    problem && h("p.why", {}, problem),
    bring && h("button", { onclick }, "Bring it here"),
  );
}

function drawNotice({ id, title, detail, received }) {
  const onclick = () => send("DELETE", `/page/notices/${id}`).catch(toast);
  const when = new Date(received * 1000).toLocaleString();
  return h(
    "li.notice",
    {},
    h("details", {}, h("summary", {}, title), h("p", {}, when), h("pre", {}, detail)),
    h("button.quiet", { onclick }, "Dismiss"),
  );
}
