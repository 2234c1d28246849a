// The moves on offer: a button for each, and picking one by what it touches.
import { classes, element } from "./table.js";

const count = (keys, key) => keys.filter((each) => each === key).length;

// Those that touch all that has been picked, each with its `number`. Two copies of a card make one move.
export function fitting(moves, picked) {
  const distinct = new Map();
  moves.forEach((move, number) => {
    const meaning = move.choice && move.keys.length ? move.words : number;
    if (!distinct.has(meaning)) distinct.set(meaning, { ...move, number });
  });
  return [...distinct.values()].filter((move) => picked.every((key) => count(move.keys, key) >= count(picked, key)));
}

// Moves that begin alike share those words, so that many fit in little room.
export function drawMoves(moves, chances, choose) {
  const groups = Map.groupBy(moves, (move) => `${move.words.split(" ")[0]} ${move.keys.length > 1 || move.words.includes("→") ? move.keys[0] : ""}`);
  const best = chances && Math.max(...chances);
  return element("div", { className: "moves" }, [...groups.values()].map((group) => {
    const words = group.map((move) => move.words.replace(/^./, (letter) => letter.toUpperCase()).match(/\(.*?\)\S*|seat \d\S*|\d+ [a-z]\S*|\S+/g) ?? []);
    const shared = group.length > 1 ? words[0].findIndex((word, at) => words.some((each) => each[at] !== word || at === each.length - 1)) : 0;
    const buttons = group.map((move, place) => {
      const chance = chances?.[move.number];
      const properties = { className: classes(chances && chance === best && "best"), onclick: () => choose(move.number), "aria-label": move.words };
      const button = element("button", properties, words[place].slice(shared).join(" "), chances && element("b", {}, ` ${Math.round(chance * 100)}%`));
      return Object.assign(button, { keys: move.keys });
    });
    return element("span", { className: "alike" }, shared > 0 && element("span", {}, words[0].slice(0, shared).join(" ")), buttons);
  }));
}

// Pointing at a move lights what it touches, and pointing at a piece lights its moves.
export function light(parent, target) {
  const keys = target?.closest(".moves button")?.keys ?? [], key = target?.closest("button[data-key]")?.dataset.key;
  parent.querySelectorAll("[data-key]:not(.target)").forEach((each) => each.classList.toggle("lit", keys.includes(each.dataset.key)));
  parent.querySelectorAll(".moves button").forEach((each) => each.classList.toggle("lit", each.keys.includes(key)));
}
