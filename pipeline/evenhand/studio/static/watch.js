// Stepping through stored games.
import { ask, byId, offer } from "./server.js";
import { SEAT_COLOURS, drawing, element, showFilm } from "./table.js";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [150, 42, 14, 10, 22];
let variants, latest;

const run = () => ({ variant: byId("variant").value, bots: byId("watched-bots").value });

export function setUp(about) {
  variants = about.variants;
  offer(byId("variant"), Object.keys(variants));
  byId("variant-label").hidden = Object.keys(variants).length === 1;
  offer(byId("watched-bots"), about.line_ups);
  changeRun();
}

function changeRun() {
  offer(byId("wanted"), variants[run().variant]);
  byId("found").textContent = "";
  load();
}

async function find(after) {
  const found = await ask("find", { ...run(), wanted: byId("wanted").value, after });
  if (!found) return;
  byId("index").value = found.index;
  byId("found").textContent = found.count;
  load();
}

async function load() {
  const game = (latest = { ...run(), index: Number(byId("index").value) });
  const film = await ask("film", game);
  if (!film || game !== latest) return;
  let made, moveCursor;
  const go = showFilm(byId("film"), film, (frame) => ((made = frame.made), moveCursor?.(made)));
  byId("chances").replaceChildren(element("p", { className: "note" }, "Working out each seat's chances…"));
  const odds = await ask("chances", game, { quietly: true });
  if (game !== latest) return;
  if (!odds) return byId("chances").replaceChildren();
  moveCursor = drawChances(odds, (wanted) => go(film.frames.findIndex((frame) => frame.made >= wanted)));
  moveCursor(made);
}

// Gives a function that moves the cursor to a move.
function drawChances(odds, goTo) {
  const [width, last] = [byId("chances").clientWidth || 900, Math.max(odds.made.at(-1), 1)];
  const x = (made) => LEFT + (made / last) * (width - LEFT - RIGHT);
  const y = (chance) => TOP + (1 - chance) * (HEIGHT - TOP - BOTTOM);
  const grid = [0, 0.5, 1].flatMap((chance) => [
    drawing("line", { x1: LEFT, x2: x(last), y1: y(chance), y2: y(chance), stroke: "#e2e5ea" }),
    drawing("text", { x: LEFT - 6, y: y(chance) + 4, "text-anchor": "end" }, `${chance * 100}%`),
  ]);
  const ends = [[0, "start"], [last, "end"]].map(([made, anchor]) => drawing("text", { x: x(made), y: HEIGHT - 6, "text-anchor": anchor }, `move ${made}`));
  const lines = odds.chances[0].map((_, seat) => {
    const points = odds.made.map((made, at) => `${x(made)},${y(odds.chances[at][seat])}`).join(" ");
    return drawing("polyline", { points, fill: "none", stroke: SEAT_COLOURS[seat], "stroke-width": 2 });
  });
  const cursor = drawing("line", { y1: TOP, y2: y(0), stroke: "#1c2430", "stroke-dasharray": "3 2" });
  const chart = drawing("svg", { class: "chances", viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": odds.method }, grid, ends, lines, cursor);
  chart.onclick = (event) => {
    const across = ((event.clientX - chart.getBoundingClientRect().left) * width) / chart.clientWidth;
    goTo(Math.min(last, Math.round(((across - LEFT) / (width - LEFT - RIGHT)) * last)));
  };
  const key = element("div", { className: "controls" });
  byId("chances").replaceChildren(chart, key);
  return (made) => {
    ["x1", "x2"].forEach((end) => cursor.setAttribute(end, x(made)));
    const now = odds.chances[odds.made.findLastIndex((each) => each <= made)];
    const seats = now.map((chance, seat) =>
      element("span", {}, element("b", { style: { color: SEAT_COLOURS[seat] } }, "■ "), `Seat ${seat + 1}: ${Math.round(chance * 100)}%`));
    key.replaceChildren(...seats, element("small", {}, odds.method));
  };
}

byId("variant").onchange = byId("watched-bots").onchange = changeRun;
byId("wanted").onchange = () => find(-1);
byId("find").onclick = () => find(Number(byId("index").value));
byId("index").onchange = load;
