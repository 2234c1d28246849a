// Variants that the designer wants to keep, each with the figures that it had.
import { figureInWords } from "./figures.js";
import { botsInWords, byId, keep, recall } from "./server.js";
import { inWords, load } from "./settings.js";
import { element } from "./table.js";

export const pins = new Map(recall("pins")); // by name: its `changes`, and its `figures` once it has some
let rules; // names those that are in use

export function noteFigures(figures) {
  rules = figures.rules;
  for (const pin of pins.values()) {
    const isBetter = pin.figures?.rules !== rules || pin.figures.bots !== figures.bots || pin.figures.games < figures.games;
    if (inWords(pin.changes) === inWords(figures.changes) && isBetter) pin.figures = figures;
  }
  drawPins();
}

function summary({ rows, verdicts, games, bots, rules: theirs }) {
  const others = rows.filter((row) => !row.name.startsWith("Wins")).map((row) => `${row.name} ${figureInWords(row, { ...row.after, low: null })}`);
  const basis = `${botsInWords(bots)}, ${games.toLocaleString("en")} games${rules && theirs !== rules ? ", before your files changed" : ""}`;
  return [element("b", {}, `${verdicts.after.word}. `), `${verdicts.after.text} ${others.join(" · ")} (${basis})`];
}

export function drawPins() {
  keep("pins", [...pins]);
  const names = JSON.stringify([...pins.keys()]);
  if (byId("pins").dataset.names !== names) { // else a button might be replaced while it is pressed
    byId("pins").dataset.names = names;
    byId("pins").replaceChildren(...[...pins].map(([name, { changes }]) => element("li", {},
      element("span", {}, name, name !== inWords(changes) && element("small", {}, inWords(changes)), element("small", { className: "had" })),
      element("button", { onclick: () => load(changes) }, "Show"),
      element("button", { onclick: () => (pins.delete(name), drawPins()), "aria-label": `Remove ${name}` }, "Remove"),
    )));
  }
  const lines = byId("pins").querySelectorAll(".had");
  [...pins.values()].forEach(({ figures }, place) => lines[place].replaceChildren(...(figures ? summary(figures) : ["It has no figures yet."])));
}
