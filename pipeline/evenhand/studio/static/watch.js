// Stepping through stored games.
import { showFilm } from "./film.js";
import { ask, byId, drawProgress, keep, offer, recall, start } from "./server.js";
import { changesFor, inWords } from "./settings.js";
import { SEAT_COLOURS, drawing, element } from "./table.js";

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [84, 42, 14, 8, 18];
let about, changes, latest, search, work;

// The menu of rules begins with the changes of the Tweak screen, if there are any.
const isChanged = () => inWords(changes) !== "" && byId("variant").selectedIndex === 0;
const run = () => ({ variant: isChanged() ? Object.keys(about.variants)[0] : byId("variant").value, changes: isChanged() ? changes : {}, bots: byId("watched-bots").value });

export function setUp(given) {
  [about, changes] = [given, null];
  offer(byId("watched-bots"), about.line_ups);
}

export function enter() {
  const now = changesFor(about), isFirst = !changes;
  if (changes && inWords(changes) === inWords(now)) return;
  changes = now;
  const rules = [...(inWords(changes) ? [`with your changes: ${inWords(changes)}`] : []), ...Object.keys(about.variants)];
  if (!isFirst && inWords(changes)) keep("variant", rules[0]);
  offer(byId("variant"), rules);
  byId("variant-label").hidden = rules.length === 1;
  const { index = 0, made = 0 } = recall("watched") ?? {};
  byId("index").value = index;
  changeRun(isFirst ? made : 0);
}

function changeRun(made) {
  offer(byId("wanted"), about.searches[run().changes.players] ?? about.variants[run().variant]);
  byId("found").textContent = "";
  load(made);
}

async function find(after) {
  const mine = (search = {}), shown = latest;
  byId("found").textContent = "";
  const found = await ask("find", { ...run(), wanted: byId("wanted").value, after });
  if (!found || mine !== search || shown !== latest) return;
  byId("found").textContent = found.count;
  if (found.index === null) return;
  byId("index").value = found.index;
  load();
}

async function load(first = 0) {
  const game = (latest = { ...run(), index: Number(byId("index").value) });
  work?.cancel();
  for (const id of ["film", "chances"]) byId(id).replaceChildren();
  const film = await ask("film", game);
  if (!film || game !== latest) return;
  let made, moveCursor;
  const go = showFilm(byId("film"), film, (number) => {
    keep("watched", { index: game.index, made: (made = number) });
    moveCursor?.(made);
  });
  go(first);
  const note = element("p", { className: "working note" });
  byId("chances").replaceChildren(note);
  const mine = (work = start("chances", game, (progress) => drawProgress(note, progress, mine.cancel)));
  const odds = await mine.answer;
  if (!odds.chances) return note.replaceChildren(odds.error ?? "");
  if (game !== latest) return;
  moveCursor = drawChances(odds, go);
  moveCursor(made); // its key takes room, which the table must then leave
  go(made);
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

byId("variant").onchange = byId("watched-bots").onchange = () => changeRun(0);
byId("wanted").onchange = () => find(-1);
byId("find").onclick = () => find(Number(byId("index").value));
byId("index").onchange = () => ((byId("found").textContent = ""), load());
