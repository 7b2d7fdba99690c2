// Preparing ahead: an episode's scenes, and every component that the campaign has.

import { dialog } from "/static/js/dialog.js";
import { h, same, setText, toast } from "/static/js/dom.js";
import { CONFLICT } from "/static/js/http.js";
import { componentList, openComponent } from "./components.js";
import { editOf, opener, rowsIn } from "./parts.js";
import { kindChips, sceneAt, withKind } from "./scene.js";

const USUAL_SCENES = 3;
const EPISODES_AHEAD = 9; // A season.

export function prepareDialog(context) {
  // By scene: {start, values}. They are saved together, so that the log gets one entry.
  const drafts = new Map();
  let episode = null;
  let saving = Promise.resolve();

  const episodes = h("select", { "aria-label": "Episode", onchange: turnPage });
  const rows = h("ol.kit-plan", { "aria-label": "Scenes" });
  const list = rowsIn(rows, sceneRow);
  const problem = h("p.error", { role: "alert" });
  const status = h("span.kit-hint", { role: "status" });
  const trouble = h("p.error", { role: "alert" });
  const complain = (error) => setText(trouble, error.message);
  const components = componentList(context, (state) => state.components, complain);
  const box = dialog(
    `prepare-${context.id}`,
    "Prepare",
    h(
      "form.kit-form",
      { onsubmit },
      h("div.pick", {}, episodes, h("p.kit-hint", {}, "Scenes stay secret until you show them.")),
      rows,
      problem,
      h("div.actions", {}, h("button.primary", { type: "submit" }, "Save scenes"), status),
    ),
    h(
      "div.heading.kit-shelf",
      {},
      h("h3.label", {}, "All components"),
      opener("+ Component", () => openComponent(context, null, episode), "New component"),
    ),
    components.element,
    h("p.blank", {}, "None yet. Clue cards and tokens wait here until you show or give them."),
    trouble,
  );
  box.classList.add("kit-prepare");
  box.addEventListener("close", () =>
    save().catch((error) => toast({ message: `The scenes are not saved. ${error.message}` })),
  );

  const stored = (scene) => sceneAt(context.state, episode, scene);
  const face = ({ title, kinds }) => ({ title, kinds });
  const drafted = (scene) => drafts.get(scene)?.values ?? face(stored(scene));

  function draft(scene, values) {
    const start = drafts.get(scene)?.start ?? stored(scene);
    drafts.set(scene, { start, values: { ...drafted(scene), ...values } });
    setText(status, "");
  }

  function sceneRow() {
    let scene;
    const change = (values) => {
      draft(scene, values);
      update();
    };
    const number = h("span.label");
    const oninput = () => change({ title: title.value });
    const title = h("input", { autocomplete: "off", oninput });
    const kinds = kindChips("", (kind, on) =>
      change({ kinds: withKind(drafted(scene).kinds, kind, on) }),
    );
    const later = h("button.quiet", { onclick: () => swapDown(scene), title: "Move down" }, "↓");

    function show({ id }) {
      scene = id;
      const { shown } = stored(scene);
      const now = episode === context.state.episode && scene === context.state.scene;
      setText(number, `${scene} ${shown ? "shown" : now ? "now" : ""}`);
      if (title.value !== drafted(scene).title) title.value = drafted(scene).title;
      title.placeholder = "Title";
      title.classList.toggle("seen", shown);
      kinds.set(drafted(scene).kinds);
      title.setAttribute("aria-label", `Title of scene ${scene}`);
      kinds.element.setAttribute("aria-label", `Kind of scene ${scene}`);
      later.setAttribute("aria-label", `Move scene ${scene} down`);
      // A swap with a scene that is shown would tell the players the other's title.
      later.disabled = shown || stored(scene + 1).shown || isBlank(scene);
    }

    return { element: h("li", {}, number, title, later, kinds.element), update: show };
  }

  const isBlank = (scene) => !drafted(scene).title && !drafted(scene).kinds.length;

  function swapDown(scene) {
    const [upper, lower] = [drafted(scene), drafted(scene + 1)];
    draft(scene, lower);
    draft(scene + 1, upper);
    update();
    rows.querySelector(`[aria-label="Move scene ${scene + 1} down"]`).focus();
  }

  async function send() {
    const sent = [...drafts];
    if (!sent.length) return;
    const scenes = sent.map(([scene, { start, values }]) => ({
      scene,
      shown: start.shown,
      ...editOf(start, values),
    }));
    try {
      await context.ask("PATCH", ["scenes"], { episode, scenes });
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      for (const [scene, { start, values }] of drafts) {
        const { was, ...mine } = editOf(start, values);
        drafts.set(scene, { start: stored(scene), values: { ...face(stored(scene)), ...mine } });
      }
      throw new Error(`${error.message}. Save again to replace it.`);
    }
    for (const [scene, { values }] of sent) {
      if (same(drafted(scene), values)) drafts.delete(scene);
      else drafts.get(scene).start = stored(scene);
    }
    setText(status, "Saved");
  }

  function save() {
    setText(problem, "");
    saving = saving.then(send, send).finally(update);
    saving.catch((error) => setText(problem, error.message));
    return saving;
  }

  function onsubmit(event) {
    event.preventDefault();
    save();
  }

  function turnPage() {
    const wanted = Number(episodes.value);
    const turn = () => {
      episode = wanted;
      setText(status, "");
      update();
    };
    save().then(turn, () => {});
  }

  function update() {
    if (episode === null) return;
    const { scenes, episode: now } = context.state;
    const ahead = Array.from({ length: EPISODES_AHEAD + 1 }, (_, at) => now + at);
    const offered = ascending([...ahead, episode, ...scenes.map((each) => each.episode)]);
    if (!same(offered, [...episodes.options].map(({ value }) => Number(value))))
      episodes.replaceChildren(...offered.map((it) => h("option", { value: it }, `Episode ${it}`)));
    episodes.value = episode;

    const first = episode === now ? context.state.scene : 1;
    const planned = scenes.filter((each) => each.episode === episode).map((each) => each.scene);
    const taken = [...planned, ...drafts.keys()].filter((it) => it >= first || drafts.has(it));
    const usual = Array.from({ length: USUAL_SCENES }, (_, at) => first + at);
    const spare = taken.filter((scene) => !isBlank(scene)).map((scene) => scene + 1);
    list(ascending([...usual, ...taken, ...spare]).map((id) => ({ id })));
    components.update();
  }

  function open() {
    if (!drafts.size) episode = context.state.episode;
    for (const line of [status, trouble]) setText(line, "");
    update();
    box.showModal();
    const titles = [...rows.querySelectorAll("li > input")];
    titles.find((input) => !input.value)?.focus();
  }

  return { open, update };
}

const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
