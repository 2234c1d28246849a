// Steps through a game that `replays.py` has filmed.
import { drawSituation, drawStory, drawTable, element, fit } from "./table.js";

function sceneAt(film, number) {
  const [lines, to_move, rounds, seats, zones] = film.frames[number];
  const unpacked = (zone) => ({ ...zone, pieces: zone.pieces?.map((piece) => film.pieces[piece]) });
  const isLast = number === film.frames.length - 1;
  return {
    lines, to_move, rounds, has_rounds: film.frames.at(-1)[2] > 0, ending: isLast && film.ending, tie: film.tie,
    seats: film.seatings[seats], zones: zones.map((zone) => unpacked(film.zones[zone])),
  };
}

// Gives a function that goes to the table after so many moves. `onShow` is told each number that is shown.
export function showFilm(parent, film, onShow = () => {}) {
  const last = film.frames.length - 1;
  const slider = element("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Move" });
  const [place, felt, situation, account] = [element("output"), element("div", { className: "felt" }), element("div"), element("div", { className: "account" })];
  let squeeze = 0;
  const go = (wanted) => {
    const number = Math.max(0, Math.min(last, wanted));
    const scene = sceneAt(film, number), before = number > 0 ? sceneAt(film, number - 1) : null;
    felt.replaceChildren(drawTable(scene, { before, fronts: film.fronts }));
    squeeze = fit(felt.firstChild, squeeze);
    situation.replaceChildren(drawSituation(scene, film.goal, film.about));
    account.replaceChildren(drawStory(film.lines, before?.lines ?? 0, scene.lines));
    slider.value = number;
    place.textContent = `Move ${number} of ${last}`;
    if (before) (felt.querySelector(".board .new") ?? felt.querySelectorAll(".seat")[before.to_move])?.scrollIntoView({ block: "nearest" });
    onShow(number);
  };
  const step = (moves) => go(Number(slider.value) + moves);
  const buttons = Object.entries({ Start: -Infinity, Back: -1, Forward: 1, End: Infinity })
    .map(([label, moves]) => element("button", { onclick: () => step(moves) }, label));
  slider.oninput = () => step(0);
  window.onresize = () => felt.offsetParent && (squeeze = fit(felt.firstChild));
  document.onkeydown = (event) => {
    const moves = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (moves && felt.offsetParent && !event.altKey && !event.target.matches("input, select")) step(moves);
  };
  const player = element("div", { className: "player" }, account, element("div", { className: "controls" }, buttons, slider, place));
  parent.replaceChildren(element("div", { className: "game film" }, situation, felt, player));
  go(0);
  return go;
}
