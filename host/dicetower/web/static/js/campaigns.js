// The campaign switcher, and the ways to start a campaign.

import { byId, h, same, setText, toast } from "./dom.js";
import { queue, send } from "./http.js";
import { manageDialog } from "./manage.js";

const MAX_NAME = 60;
const NO_GAME = "the party names no game";

/** Wires the controls up, and returns a function that shows the campaigns. */
export function campaignControls(games) {
  const select = byId("campaign");
  const dialog = byId("start-dialog");
  const showManaged = manageDialog(games);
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
    showManaged(campaigns);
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
  const whichGame = byId("which-game");
  let busy = false; // A double click would otherwise start two campaigns.
  let file = null;
  const typedName = () => byId("start-name").value.trim();

  async function begin(path, body, onFailure = showError) {
    if (busy) return;
    busy = true;
    setText(byId("start-error"), "");
    try {
      await send("POST", path, body);
      whichGame.hidden = true;
      byId("start-name").value = "";
      dialog.close();
    } catch (error) {
      onFailure(error.message);
    } finally {
      busy = false;
    }
  }

  function importFile(game) {
    const stem = file.name.replace(/\.[^.]*$/, "").trim() || "Campaign";
    const name = typedName() || [...stem].slice(0, MAX_NAME).join("");
    const query = new URLSearchParams(game ? { name, game } : { name });
    return begin(`/api/campaigns?${query}`, file, (cause) => {
      // A browser cannot read a file again once it has been mended, so it has to be picked again.
      whichGame.hidden = !cause.startsWith(NO_GAME);
      if (whichGame.hidden) showError(`${file.name}: ${cause}`);
      else setText(byId("which-game-title"), `Which game is ${file.name} for?`);
      (whichGame.hidden ? byId("import") : byId("file-games").firstElementChild).focus();
    });
  }

  byId("import").addEventListener("click", () => picker.click());
  dialog.addEventListener("close", () => (whichGame.hidden = true));
  picker.addEventListener("change", () => {
    if (!picker.files.length) return;
    [file] = picker.files;
    picker.value = ""; // So that the same file can be picked again, once it is mended.
    whichGame.hidden = true;
    importFile();
  });
  for (const [game, { title }] of Object.entries(games)) {
    byId("file-games").append(h("button", { onclick: () => importFile(game) }, title));
    const sample = () => begin("/page/sample", { game, name: typedName() });
    const empty = () => {
      const query = new URLSearchParams({ name: typedName() || title, game });
      begin(`/api/campaigns?${query}`, { characters: [] });
    };
    byId("start-games").append(
      h(
        "li.beside",
        {},
        h("strong", {}, title),
        h("button", { onclick: sample, "aria-label": `${title}: sample party` }, "Sample party"),
        h("button", { onclick: empty, "aria-label": `${title}: nobody yet` }, "Nobody yet"),
      ),
    );
  }
}

const showError = (cause) => setText(byId("start-error"), cause);
