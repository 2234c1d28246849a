// Playing by hand.
import { ask, byId, offer, say, saySaved } from "./server.js";
import { drawStory, drawTable, element } from "./table.js";

const PERSON = "you";
let scene, hint, picked, seen, holder; // the holder is the seat whose person has the screen

export function setUp(about) {
  const before = [...byId("seats").querySelectorAll("select")].map((select) => select.value);
  const labels = Array.from({ length: about.players }, (_, seat) => {
    const select = element("select");
    const choices = [PERSON, ...about.bots];
    offer(select, choices, choices.includes(before[seat]) ? before[seat] : seat ? about.bots[0] : PERSON);
    return element("label", {}, `Seat ${seat + 1} `, select);
  });
  byId("seats").replaceChildren(...labels);
  byId("keep-scenario").hidden = !about.has_scenarios;
  resume();
}

// After a reload of the page, or of the rules.
async function resume() {
  const sitting = sessionStorage.getItem("sitting");
  const answer = sitting && (await ask("resume", { sitting }));
  if (!answer?.sitting) return begin();
  byId("seats").querySelectorAll("select").forEach((select, seat) => (select.value = answer.names[seat]));
  if (answer.moves_lost) say("unsure", "Rewound", `The rules no longer allow one of your moves, so the last ${answer.moves_lost} were taken back.`);
  start(answer);
}

async function begin() {
  const seats = [...byId("seats").querySelectorAll("select")].map((select) => select.value);
  start(await ask("begin", { seats }));
}

function start(answer) {
  if (!answer) return;
  scene = holder = undefined;
  sessionStorage.setItem("sitting", answer.sitting);
  take(answer);
  if (byId("reveal").checked) act("look");
}

async function act(action, given = {}) {
  if (scene) take(await ask(action, { sitting: scene.sitting, reveal: byId("reveal").checked, ...given }));
}

function take(answer) {
  if (!answer) return;
  seen = Math.min(scene?.lines.length ?? 0, answer.lines.length);
  if (answer.turn !== scene?.turn) hint = null;
  [scene, picked] = [answer, []];
  draw();
}

const fitting = () => [...scene.moves.entries()].filter(([, move]) => picked.every((key) => move.keys.includes(key)));
const choose = (move) => act("move", { move, turn: scene.turn });

// A piece that leaves one move makes it. One that leaves several narrows the list.
function pick(key) {
  const wasPicked = picked.includes(key);
  picked = wasPicked ? picked.filter((each) => each !== key) : [...picked, key];
  const left = fitting();
  left.length === 1 && !wasPicked ? choose(left[0][0]) : draw();
}

function drawMove([number, move]) {
  const chance = hint?.chances[number];
  const className = hint && chance === Math.max(...hint.chances) ? "best" : "";
  const words = move.words[0].toUpperCase() + move.words.slice(1);
  return element("button", { className, onclick: () => choose(number) }, words, hint && element("b", {}, `${Math.round(chance * 100)}%`));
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
  byId("undo").disabled = !scene.can_undo;
  byId("keep-playtest").disabled = !scene.ending;
  if (awaitsHandOver()) return drawHandOver();
  const moves = fitting();
  const hadFocus = byId("sitting").contains(document.activeElement);
  const choices = element("div", {},
    element("h3", {}, `Seat ${scene.to_move + 1} to move`),
    element("div", { className: "moves" }, moves.map(drawMove)),
    picked.length > 0 && element("button", { onclick: () => ((picked = []), draw()) }, "Show all moves"),
    hint && element("p", { className: "note" }, hint.method),
  );
  const story = element("div", {}, element("h3", {}, "So far"), drawStory(scene.lines, seen));
  const picking = { keys: new Set(moves.flatMap(([, move]) => move.keys)), picked, pick };
  const side = element("div", { className: "side" }, !scene.ending && choices, story);
  byId("sitting").replaceChildren(drawTable(scene, picking, scene.names), side);
  if (hadFocus) (side.querySelector("button") ?? byId("undo")).focus({ preventScroll: true });
  byId("hint").disabled = Boolean(scene.ending);
}

// The second click of a double one would fall on the next position.
byId("sitting").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
byId("seating").onsubmit = (event) => (event.preventDefault(), begin());
byId("undo").onclick = () => act("undo");
byId("reveal").onchange = () => act("look");
byId("hint").onclick = async () => {
  const asked = scene;
  const answer = asked && (await ask("hint", { sitting: asked.sitting }));
  if (answer && scene.sitting === asked.sitting && scene.turn === answer.turn) (hint = answer), draw();
};
for (const what of ["scenario", "playtest"]) {
  byId(`keep-${what}`).onclick = async () => scene && saySaved(await ask("keep", { sitting: scene.sitting, what }));
}
