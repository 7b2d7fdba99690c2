// The present scene: its title and kinds, whether the players see them, and its end.

import { h, setText } from "/static/js/dom.js";
import { CONFLICT } from "/static/js/http.js";
import { chip, name, press } from "./parts.js";

export const KINDS = ["narrative", "roleplay", "investigation", "action"];

export const sceneAt = (state, episode, scene) =>
  state.scenes.find((each) => each.episode === episode && each.scene === scene) ?? {
    episode,
    scene,
    title: "",
    kinds: [],
    shown: false,
  };

export const withKind = (kinds, kind, on) =>
  KINDS.filter((each) => (each === kind ? on : kinds.includes(each)));

export function kindChips(label, onchange) {
  const boxes = KINDS.map((kind) =>
    h("input", { type: "checkbox", onchange: ({ target }) => onchange(kind, target.checked) }),
  );
  const chips = KINDS.map((kind, at) => chip(kind[0].toUpperCase() + kind.slice(1), boxes[at]));
  return {
    element: h("div.chips", { role: "group", "aria-label": label }, chips),
    set: (kinds) => boxes.forEach((box, at) => (box.checked = kinds.includes(KINDS[at]))),
  };
}

export function sceneView(context) {
  const present = () => sceneAt(context.state, context.state.episode, context.state.scene);
  const title = titleInput(context, present);
  const kinds = kindChips("Kind of scene", setKind);
  const next = h("span.kit-next");
  const show = press("button", "", () => {
    const { episode, scene, shown } = present();
    context.act(["scene"], { do: shown ? "hide" : "show", episode, scene });
  });
  const end = press("button", "End scene", () => {
    const { episode, scene } = present();
    context.act(["end"], { what: "scene", episode, scene });
  });
  let unanswered = 0;

  async function setKind(kind, on) {
    const { episode, scene } = present();
    const plan = () => {
      const was = { kinds: sceneAt(context.state, episode, scene).kinds };
      return { episode, scenes: [{ scene, kinds: withKind(was.kinds, kind, on), was }] };
    };
    unanswered += 1;
    await context.ask("PATCH", ["scenes"], plan).catch(context.complain);
    unanswered -= 1;
    update();
  }

  function update() {
    const { episode, scene, shown } = present();
    title.update();
    if (!unanswered) kinds.set(present().kinds);
    name(show, shown ? "Hide" : "Show", `${shown ? "Hide" : "Show"} the scene`);
    show.title = shown ? "The players see its title and kinds" : "Only you see its title and kinds";
    title.element.classList.toggle("seen", shown);
    const coming = sceneAt(context.state, episode, scene + 1);
    next.title = coming.title || coming.kinds.join(", ");
    setText(next, next.title && `Next: ${next.title}`);
  }

  const element = h(
    "div.kit-scene",
    {},
    h("div.pick", {}, title.element, show, end),
    h("div.pick", {}, kinds.element, next),
  );
  return { element, update };
}

function titleInput(context, present) {
  // The scene as it was when typing began. A handheld may end it before the title is saved.
  let typedFor = null;
  let saving = false;
  const element = h("input.kit-title", {
    "aria-label": "Scene title",
    placeholder: "Name this scene",
    autocomplete: "off",
    oninput: () => (typedFor ??= present()),
    onblur: () => typedFor?.overrule || save(),
    onkeydown(event) {
      if (event.key === "Enter") save();
      if (event.key !== "Escape") return;
      typedFor = null;
      context.complain({ message: "" });
      update();
    },
  });

  async function save() {
    if (!typedFor || saving) return;
    const { episode, scene, title: was } = typedFor;
    const title = element.value;
    let typedOn = false;
    saving = true;
    try {
      const scenes = [{ scene, title, was: typedFor.overrule ? {} : { title: was } }];
      await context.ask("PATCH", ["scenes"], { episode, scenes });
      typedOn = typedFor !== null && element.value !== title;
      typedFor = typedOn ? sceneAt(context.state, episode, scene) : null;
      if (episode !== context.state.episode || scene !== context.state.scene)
        context.complain({ message: `That title went to scene ${scene}, which has since ended.` });
    } catch (error) {
      const stale = error.status === CONFLICT;
      if (stale) typedFor &&= { ...typedFor, overrule: true };
      const advice = stale ? ". Enter saves yours, and Escape gives it up." : "";
      context.complain({ message: error.message + advice });
    } finally {
      saving = false;
      update();
    }
    if (typedOn && document.activeElement !== element) await save();
  }

  function update() {
    if (!typedFor && element.value !== present().title) element.value = present().title;
  }

  return { element, update };
}
