// The campaign switcher, and the ways to start a campaign.

import { byId, h, same, setText, toast } from "./dom.js";
import { queue, send } from "./http.js";

const MAX_NAME = 60;

/** Wires the controls up, and returns a function that shows the campaigns. */
export function campaignControls(games) {
  const select = byId("campaign");
  const dialog = byId("start-dialog");
  const inTurn = queue();
  let shown = null;
  let currentId = "";

  select.addEventListener("change", () => {
    const campaign = select.value;
    inTurn(() => send("PUT", "/api/current", { campaign })).catch((error) => {
      select.value = currentId;
      toast(error);
    });
  });
  byId("new-campaign").addEventListener("click", () => {
    setText(byId("start-error"), "");
    dialog.showModal();
  });
  wireStart(games, dialog);

  return (campaigns, current) => {
    if (same(campaigns, shown)) return;
    shown = campaigns;
    currentId = current?.id ?? "";
    select.replaceChildren(...campaigns.map(({ id, name }) => h("option", { value: id }, name)));
    select.value = currentId;
    setText(byId("game"), games[current?.game]?.title ?? "");
    document.title = current ? `${current.name} · dicetower` : "dicetower";
    byId("switcher").hidden = !campaigns.length;
    byId("new-campaign").hidden = !current;
    byId("welcome").hidden = Boolean(current);
    const home = current ? dialog : byId("welcome");
    if (byId("start").parentElement !== home) home.append(byId("start"));
  };
}

function wireStart(games, dialog) {
  const picker = byId("party-file");
  let busy = false; // A double click would otherwise start two campaigns.
  async function begin(path, body, prefix = "") {
    if (busy) return;
    busy = true;
    setText(byId("start-error"), "");
    try {
      await send("POST", path, body);
      dialog.close();
    } catch (error) {
      setText(byId("start-error"), prefix + error.message);
    } finally {
      busy = false;
    }
  }

  byId("import").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file] = picker.files;
    if (!file) return;
    const stem = file.name.replace(/\.[^.]*$/, "").trim() || "Campaign";
    const query = new URLSearchParams({ name: [...stem].slice(0, MAX_NAME).join("") });
    await begin(`/api/campaigns?${query}`, file, `${file.name}: `);
    picker.value = ""; // So that the same file can be picked again, once it is mended.
  });
  for (const [game, { title }] of Object.entries(games)) {
    byId("samples").append(h("button", { onclick: () => begin("/page/sample", { game }) }, title));
  }
}
