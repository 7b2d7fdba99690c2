// The episode's clock. The tracker knows when it was started, and each tab counts from there.

import { h, setText } from "/static/js/dom.js";
import { press } from "./parts.js";

const TICK_MS = 250;

function digits(seconds) {
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(seconds % 60)}`;
}

export function clockView(context) {
  const running = () => context.state.clock.since_ms !== null;
  const move = (action) => context.act(["clock"], { do: action, episode: context.state.episode });
  const toggle = press("button.kit-run", "", () => move(running() ? "pause" : "start"));
  const reset = press("button.quiet", "Reset", () => move("reset"));
  reset.setAttribute("aria-label", "Reset the clock");
  toggle.setAttribute("aria-keyshortcuts", "T");
  const time = h("span.kit-time", { role: "timer", "aria-label": "Episode clock" });
  const fill = h("span");
  const face = h("span.kit-face", {}, time, h("span.bar", {}, fill));
  const element = h("div.kit-clock", {}, face, toggle, reset);
  let timer = null;

  function draw() {
    const { length_ms, spent_ms, since_ms } = context.state.clock;
    const spent = spent_ms + (running() ? Math.max(0, Date.now() - since_ms) : 0);
    const left = Math.ceil((length_ms - spent) / 1000);
    setText(time, left < 0 ? `${digits(-left)} over` : `${digits(left)} left`);
    element.classList.toggle("over", left < 0);
    fill.style.width = `${Math.min(100, (100 * spent) / length_ms)}%`;
  }

  function update() {
    const verb = running() ? "Pause" : context.state.clock.spent_ms ? "Resume" : "Start";
    setText(toggle, verb);
    toggle.setAttribute("aria-label", `${verb} the clock`);
    element.classList.toggle("running", running());
    clearInterval(timer);
    if (running()) timer = setInterval(draw, TICK_MS);
    draw();
  }

  return { element, update };
}
