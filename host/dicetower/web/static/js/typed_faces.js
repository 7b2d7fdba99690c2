// Tells the server which places of a roll are typed in, so that a smart die takes an empty one.

import { same } from "./dom.js";
import { queue, send } from "./http.js";

/** Returns a function that takes the roll, or null once the form is gone, and its boxes. */
export function typedReporter(playApi) {
  const form = crypto.randomUUID();
  const inTurn = queue();
  let reported = null; // The newest report, while it has any places.
  let failed = false;

  // The request has to outlive a page that is closing.
  const sendReport = ({ path, ...report }) =>
    send("POST", path, { form, ...report }, { keepalive: true }).catch(() => (failed = true));
  addEventListener("pagehide", () => reported && sendReport({ ...reported, places: [] }));
  addEventListener("pageshow", () => reported && sendReport(reported));

  return (roll, boxes) => {
    const places = boxes.filter(({ value }) => value.trim()).flatMap(placesOf);
    if (!reported && !places.length) return;
    // Places are given up where they were taken, though the page may show another campaign now.
    const about = places.length
      ? { path: playApi.typedPath(), key: `${roll.id}/${roll.throw}` }
      : reported;
    const report = { ...about, places };
    if (same(report, reported) && !failed) return;
    failed = false;
    reported = places.length ? report : null;
    inTurn(() => sendReport(report));
  };
}

/** Returns the places of a box's dice. A total, or the highest, stands for several. */
function placesOf({ dataset: { place, count = 1 } }) {
  return Array.from({ length: Number(count) }, (_, at) => Number(place) + at);
}
