// Loads each game's declaration, with the script and styles that its package may add.
//
// A game's `static/page.js` becomes its `own`, and may export any of these:
//   views         By field, a function (field, sheet) that draws it on a card in place of a number.
//   guide         The steps of making a character: see library/guides.js.
//   npcGenerator  A function (store) that gives a dialog's {label, invitation, open, close}.
//   mount         A function ({games, play}) that gives a function (campaign, overview).

import { h } from "./dom.js";
import { send } from "./http.js";

/** Returns the games by name, once their scripts and styles have arrived. */
export async function loadGames() {
  const games = await send("GET", "/page/games");
  await Promise.all(Object.values(games).map(loadOwn));
  return games;
}

async function loadOwn(game) {
  const styled = game.styles && loadStyles(game.styles);
  game.own = game.script ? await import(game.script) : {};
  await styled;
}

function loadStyles(href) {
  return new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );
}
