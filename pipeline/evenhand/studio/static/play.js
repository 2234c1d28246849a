// Playing by hand.
import { drawMoves, fitting, light } from "./moves.js";
import { ask, botsInWords, byId, keep, offer, recall, say, saySaved } from "./server.js";
import { changesFor, inWords } from "./settings.js";
import { drawSituation, drawStory, drawTable, element, fit } from "./table.js";

const PERSON = "you";
let about, scene, before, hint, picked, latest, squeeze;
let rules; // of the game on the table: its `changes`, `goal` and `fronts`
let holder; // the seat whose person has the screen
const lastSeen = new Map(); // by seat

const seatBoxes = () => [...byId("seats").querySelectorAll("select")];
const seated = () => seatBoxes().map((select) => select.value);

export function setUp(given) {
  about = given;
  drawSeats();
  byId("keep-scenario").hidden = !about.has_scenarios;
  resume();
}

export function enter() {
  if (seatBoxes().length !== (changesFor(about).players ?? about.players)) drawSeats();
  if (scene) draw();
}

function drawSeats() {
  const labels = Array.from({ length: changesFor(about).players ?? about.players }, (_, seat) => {
    const select = element("select", { id: `seat-${seat + 1}`, onchange: drawNewGame });
    offer(select, [PERSON, ...about.bots], seat ? about.bots[0] : PERSON);
    return element("label", {}, `Seat ${seat + 1} `, select);
  });
  byId("seats").replaceChildren(...labels);
}

// A game keeps the seats and the rules that it began with.
function drawNewGame() {
  if (!scene) return;
  const changes = inWords(changesFor(about));
  const news = changes !== inWords(rules.changes) ? (changes ? ", with your changes" : ", with no changes") : `${seated()}` !== `${scene.names}` ? ", with these seats" : "";
  Object.assign(byId("new-game"), { textContent: `New game${news}`, className: news && "changed" });
}

// After a reload of the page, or of the rules.
async function resume() {
  const sitting = recall("sitting");
  const answer = sitting ? await inOrder("resume", { sitting }) : {};
  if (!answer) return; // the game stays kept, for rules that can play it
  if (!answer.sitting) return begin();
  seatBoxes().forEach((select, seat) => (select.value = answer.names[seat] ?? select.value));
  const [first, ...later] = answer.rewound;
  if (first) say("unsure", "Rewound", `The rules no longer allow “${first}”, so your game stops before that${later.length ? ` and your ${later.length} later moves` : ""}. If you mend the rules before you play on, it is played again.`);
  start(answer);
}

async function begin() {
  const seed = byId("seed").value.trim() || null;
  start(await inOrder("begin", { seats: seated(), seed, changes: changesFor(about) }));
}

// An answer that arrives after a later request was made is dropped.
async function inOrder(action, given) {
  const mine = (latest = {});
  const answer = await ask(action, given);
  return mine === latest ? answer : null;
}

function start(answer) {
  if (!answer) return;
  scene = holder = undefined;
  [rules, squeeze] = [answer, 0];
  lastSeen.clear();
  keep("sitting", answer.sitting);
  take(answer);
  if (byId("reveal").checked) act("look");
}

async function act(action, given = {}) {
  if (scene) take(await inOrder(action, { sitting: scene.sitting, reveal: byId("reveal").checked, ...given }), action === "move");
}

function take(answer, isOnward = false) {
  if (!answer) return;
  if (!isOnward) lastSeen.clear();
  else lastSeen.set(scene.to_move, scene);
  before = isOnward && answer.ending ? scene : lastSeen.get(answer.to_move);
  if (answer.turn !== scene?.turn) hint = null;
  [scene, picked] = [answer, []];
  draw();
}

const choose = (move) => act("move", { move, turn: scene.turn });

// A piece that leaves one move makes it. One that leaves several narrows the list, and a second click puts it back.
function pick(key) {
  const left = fitting(scene.moves, [...picked, key]);
  if (left.length === 1) return choose(left[0].number);
  picked = left.length ? [...picked, key] : picked.filter((each) => each !== key);
  draw();
}

function awaitsHandOver() {
  const isShared = scene.names.filter((name) => name === PERSON).length > 1;
  return isShared && !scene.ending && holder !== scene.to_move && !byId("reveal").checked;
}

function drawHandOver() {
  const ready = element("button", { onclick: () => ((holder = scene.to_move), draw()) }, `Show seat ${scene.to_move + 1}'s view`);
  byId("sitting").replaceChildren(element("div", {}, element("h3", {}, `Pass the screen to seat ${scene.to_move + 1}`), ready));
  byId("hint").disabled = true;
}

function draw() {
  drawNewGame();
  byId("undo").disabled = !scene.can_undo;
  byId("keep-playtest").disabled = !scene.ending;
  if (awaitsHandOver()) return drawHandOver();
  const moves = fitting(scene.moves, picked);
  const hadFocus = byId("sitting").contains(document.activeElement);
  const choices = element("div", { className: "choices" },
    element("h3", {}, `Seat ${scene.to_move + 1} to move`),
    picked.length > 0 && element("button", { onclick: () => ((picked = []), draw()) }, "Show all moves"),
    drawMoves(moves, hint?.chances, choose),
    hint && element("p", { className: "note" }, hint.method),
  );
  const picking = { keys: new Set(moves.flatMap((move) => move.keys)), picked, pick };
  const stage = drawTable(scene, { before, fronts: rules.fronts, names: scene.names.map(botsInWords), viewer: scene.to_move, picking });
  const story = drawStory(scene.lines, Math.min(before?.lines?.length ?? (scene.turn ? Infinity : 0), scene.lines.length));
  byId("sitting").replaceChildren(
    drawSituation({ ...scene, has_rounds: about.has_rounds }, rules.goal, `Seed ${scene.seed}`, inWords(rules.changes)),
    element("div", { className: "felt" }, stage, !scene.ending && choices),
    element("div", { className: "player" }, element("div", { className: "account" }, story)),
  );
  squeeze = fit(stage, picked.length ? squeeze : 0);
  if (hadFocus) (choices.querySelector(".moves button") ?? byId("undo")).focus({ preventScroll: true });
  byId("hint").disabled = Boolean(scene.ending);
}

// The second click of a double one would fall on the next position.
byId("sitting").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
byId("sitting").onpointerover = ({ target }) => light(byId("sitting"), target);
byId("sitting").addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && light(byId("sitting"), target));
addEventListener("resize", () => byId("sitting").offsetParent && enter());
byId("seating").onsubmit = (event) => (event.preventDefault(), begin());
byId("undo").onclick = () => act("undo");
byId("reveal").onchange = () => act("look");
byId("hint").onclick = async () => {
  const asked = scene;
  const answer = asked && (await ask("hint", { sitting: asked.sitting }));
  if (answer && scene === asked) (hint = answer), draw();
};
for (const what of ["scenario", "playtest"]) {
  byId(`keep-${what}`).onclick = async () => scene && saySaved(await ask("keep", { sitting: scene.sitting, what }));
}
