// The dialog that gives a handheld its name and role.

import { h } from "./dom.js";
import { send } from "./http.js";

const ROLES = [
  ["gm", "The GM's", "Sees and does everything."],
  ["player", "A player's", "Plays its own characters, and is sent no secrets."],
  ["shared", "Shared", "Goes round the table. The GM's screens need a code."],
];

const tick = (type, name, value, checked, ...label) =>
  h("label.tick", {}, h("input", { type, name, value, checked }), h("span", {}, ...label));

export function editRole(device, pcs) {
  const path = (root) => `/${root}/handhelds/${encodeURIComponent(device.id)}`;
  const error = h("p.error", { role: "alert" });
  const characters = h(
    "fieldset",
    {},
    h("legend", {}, "Its characters"),
    Object.keys(pcs).map((name) =>
      tick("checkbox", "characters", name, device.characters.includes(name), name),
    ),
  );
  const example = device.role === "shared" ? "As it is" : "up, up, left, right";
  const code = h(
    "label",
    {},
    "Code: four to eight arrows",
    h("input", { name: "code", placeholder: example, autocomplete: "off" }),
  );
  const form = h(
    "form",
    { onchange: showParts, onsubmit: save },
    h("h2", { id: "role-title" }, `Set up ${device.name}`),
    h("label", {}, "Name", h("input", { name: "name", value: device.name })),
    h(
      "fieldset",
      {},
      h("legend", {}, "Role"),
      ROLES.map(([role, label, meaning]) =>
        tick("radio", "role", role, role === device.role, label, " ", h("small", {}, meaning)),
      ),
    ),
    characters,
    code,
    tick("checkbox", "gauge", "yes", device.gauge, "It has a battery gauge"),
    error,
    h(
      "p.buttons",
      {},
      h("button", { type: "submit" }, "Save"),
      h("button.quiet", { onclick: () => dialog.close() }, "Cancel"),
      !device.link &&
        h("button.quiet", { onclick: () => finish(send("DELETE", path("page"))) }, "Forget it"),
    ),
  );
  const onclose = () => dialog.remove();
  const dialog = h("dialog.role", { "aria-labelledby": "role-title", onclose }, form);

  function showParts() {
    const role = new FormData(form).get("role");
    characters.hidden = role !== "player";
    code.hidden = role !== "shared";
  }

  function save(event) {
    event.preventDefault();
    const data = new FormData(form);
    const given = { name: data.get("name"), role: data.get("role"), gauge: data.has("gauge") };
    if (given.role === "player") given.characters = data.getAll("characters");
    if (given.role === "shared" && data.get("code")) given.code = data.get("code");
    finish(send("PATCH", path("api"), given));
  }

  function finish(request) {
    request.then(
      () => dialog.close(),
      ({ message }) => (error.textContent = message),
    );
  }

  showParts();
  document.body.append(dialog);
  dialog.showModal();
}
