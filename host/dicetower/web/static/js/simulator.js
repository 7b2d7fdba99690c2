// The demo's handheld: its screen on a canvas, its buttons, its plug and its power.

import { byId, setText, toast } from "./dom.js";
import { queue, send } from "./http.js";

const WIDTH = 128;
const HEIGHT = 64;
const LIT = [214, 240, 255, 255];
const DARK = [0, 0, 0, 255];
const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Enter: "ok",
  Escape: "back",
  Backspace: "back",
};

const inTurn = queue();
const command = (path, body) =>
  inTurn(() => send("POST", `/demo/${path}`, body, { keepalive: true })).catch(toast);

/** Wires the handheld up, and returns a function that shows its screen, or hides it on null. */
export function simulator() {
  let plugged = true;
  wireButtons();
  returnFocusAfterClicks();
  byId("plug").addEventListener("click", () => command("plug", { plugged: !plugged }));
  byId("restart").addEventListener("click", () => command("restart"));
  new ResizeObserver(fit).observe(byId("glass"));
  addEventListener("resize", fit); // Zooming changes the size of a pixel, but not of the glass.

  return (screen) => {
    byId("simulator").hidden = !screen;
    document.body.classList.toggle("demo", Boolean(screen));
    if (!screen) return;
    plugged = screen.plugged;
    draw(atob(screen.pixels));
    setText(byId("screen-text"), screen.text.join("\n"));
    setText(byId("plug"), plugged ? "Pull the plug" : "Plug it in");
    byId("simulator").classList.toggle("unplugged", !plugged);
  };
}

/** Paints the screen. Each byte is eight rows of one column, with the top row in its lowest bit. */
function draw(bytes) {
  const image = new ImageData(WIDTH, HEIGHT);
  for (let y = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++) {
      const lit = (bytes.charCodeAt((y >> 3) * WIDTH + x) >> (y & 7)) & 1;
      image.data.set(lit ? LIT : DARK, (y * WIDTH + x) * 4);
    }
  }
  byId("screen").getContext("2d").putImageData(image, 0, 0);
}

/** Gives every pixel of the handheld the same whole number of the monitor's. */
function fit() {
  const scale = Math.max(1, Math.floor((byId("glass").clientWidth * devicePixelRatio) / WIDTH));
  byId("screen").style.width = `${(WIDTH * scale) / devicePixelRatio}px`;
}

const takeFocus = () => byId("device").focus({ preventScroll: true });

/** Takes the focus off what was clicked, so that Enter means OK and does not repeat the click. */
function returnFocusAfterClicks() {
  let byPointer = false;
  addEventListener("pointerdown", () => (byPointer = true));
  addEventListener("keydown", () => (byPointer = false));
  const leave = (selector) => {
    const focused = document.activeElement;
    if (byPointer && focused.matches(selector) && !focused.closest("form, dialog, #play"))
      takeFocus();
  };
  addEventListener("click", () => leave("button"));
  addEventListener("change", () => leave("select"));
}

function wireButtons() {
  const held = new Set();
  const buttons = [...byId("device").querySelectorAll("[data-key]")];
  const set = (key, down) => {
    if (held.has(key) === down) return;
    held[down ? "add" : "delete"](key);
    buttons.find((button) => button.dataset.key === key).classList.toggle("held", down);
    command("button", { key, down });
  };
  const releaseAll = () => [...held].forEach((key) => set(key, false));

  for (const button of buttons) {
    const { key } = button.dataset;
    button.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      set(key, true);
    });
    button.addEventListener("lostpointercapture", () => set(key, false));
    button.addEventListener("contextmenu", (event) => event.preventDefault());
    button.addEventListener("click", (event) => {
      if (event.detail) return;
      // The space bar and screen readers click with no pointer.
      set(key, true);
      set(key, false);
    });
  }

  addEventListener("keydown", (event) => {
    if (!meantForHandheld(event)) return;
    event.preventDefault();
    takeFocus();
    if (!event.repeat) set(KEYS[event.key], true); // Repeating is the firmware's business.
  });
  addEventListener("keyup", ({ key }) => {
    if (key in KEYS) set(KEYS[key], false);
    else if (key === "Meta") releaseAll(); // macOS keeps back the releases made under Command.
  });
  addEventListener("blur", releaseAll);
  addEventListener("pagehide", releaseAll);
}

function meantForHandheld(event) {
  if (!(event.key in KEYS) || byId("simulator").hidden || event.defaultPrevented) return false;
  if (event.altKey || event.ctrlKey || event.metaKey) return false;
  if (document.querySelector("dialog[open]")) return false;
  if (event.target.closest("input, select, textarea, form, #play")) return false;
  return event.key !== "Enter" || !event.target.closest("button, summary, a");
}
