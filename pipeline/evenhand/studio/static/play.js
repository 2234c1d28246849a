// Playing by hand.
import { ask, byId, offer, saySaved } from "./server.js";
import { drawStory, drawTable, element } from "./table.js";

const PERSON = "you";
let scene, hint, picked, seen;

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
  begin();
}

async function begin() {
  const seats = [...byId("seats").querySelectorAll("select")].map((select) => select.value);
  const answer = await ask("begin", { seats });
  if (answer) scene = undefined;
  take(answer);
  if (answer && byId("reveal").checked) act("look");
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

function draw() {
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
  byId("undo").disabled = !scene.can_undo;
  byId("hint").disabled = Boolean(scene.ending);
  byId("keep-playtest").disabled = !scene.ending;
}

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
