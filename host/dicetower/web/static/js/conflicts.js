// What devices did to the same thing while apart, listed until the GM settles it.

import { byId, h, listIn, selectOnEntry, setText, toast } from "./dom.js";
import { playPath, send } from "./http.js";

/** Returns a function that shows a campaign's open conflicts, and counts those of the others. */
export function conflictsView(playApi) {
  const section = byId("conflicts");
  const flag = byId("conflicts-flag");
  const list = listIn(byId("conflict-list"), (conflict) => drawConflict(conflict, playApi, settle));
  const listElsewhere = listIn(byId("conflicts-elsewhere"), drawElsewhere);
  let campaignId = null;
  let shown = [];

  function settle(conflict, cure, dice) {
    section.focus({ preventScroll: true }); // The button that has the focus is about to go.
    return send("POST", playPath(campaignId, "conflicts", conflict.id), { cure, dice });
  }

  flag.addEventListener("click", () => {
    section.focus({ preventScroll: true });
    section.scrollIntoView();
  });
  byId("settle-all").addEventListener("click", () => {
    send("DELETE", `${playPath(campaignId, "conflicts")}?upto=${shown.at(-1).id}`).catch(toast);
  });

  return (campaign, conflicts = [], elsewhere = []) => {
    const count = `${conflicts.length} to settle`;
    const fresh = conflicts.filter(({ id }) => !shown.some((old) => old.id === id));
    campaignId = campaign?.id;
    shown = conflicts;
    section.hidden = flag.hidden = conflicts.length === 0;
    byId("settle-all").hidden = conflicts.length < 2;
    setText(byId("conflicts-title"), count);
    setText(flag, count);
    list(conflicts);
    listElsewhere(elsewhere);
    if (fresh.length) setText(byId("conflicts-news"), `${count}. ${fresh.at(-1).title}`);
    else if (!conflicts.length) setText(byId("conflicts-news"), "");
  };
}

function drawElsewhere({ id, name, count }) {
  const onclick = () => send("PUT", "/api/current", { campaign: id }).catch(toast);
  const title = `Switch to ${name}`;
  return h("button.to-settle", { onclick, title }, `${count} to settle in ${name}`);
}

function drawConflict(conflict, playApi, settle) {
  const titleId = `conflict-${conflict.id}`;
  const asking = h("div");
  const button = (spec, { key, label, die }) => {
    function onclick(event) {
      // The second click of a double click would land on whichever one has moved under it.
      if (event.detail > 1) return;
      if (!(die && playApi.real())) return settle(conflict, key).catch(toast);
      const cancel = () => {
        asking.replaceChildren();
        event.target.focus();
      };
      asking.replaceChildren(faceForm(die, (face) => settle(conflict, key, face), cancel));
      asking.querySelector("input").focus();
    }
    return h(spec, { onclick, "aria-describedby": titleId }, label);
  };
  return h(
    "li.conflict",
    {},
    h("p.title", { id: titleId }, conflict.title),
    conflict.sides.map((line) => h("p.why", {}, line)),
    conflict.now && h("p.changed", {}, conflict.now),
    h(
      "p.cures",
      {},
      conflict.cures.map((cure) => button("button", cure)),
      button("button.primary", { key: null, label: "Settled" }),
    ),
    asking,
  );
}

/** Asks for the face of the real die that a cure throws. */
function faceForm(die, answer, cancel) {
  const input = h("input", { autocomplete: "off", required: true, size: 4 });
  const error = h("p.error", { role: "alert" });
  function onsubmit(event) {
    event.preventDefault();
    answer(input.value).catch((refusal) => {
      setText(error, refusal.message);
      input.focus();
    });
  }
  selectOnEntry(input, true);
  return h(
    "form.cures",
    { onsubmit, onkeydown: (event) => event.key === "Escape" && cancel() },
    h("label", {}, `Face of the ${die} `, input),
    h("button", { type: "submit" }, "Done"),
    h("button.quiet", { onclick: cancel }, "Cancel"),
    error,
  );
}
