// Changing options and cells, and seeing the balance move.
import { ask, byId, offer, say, saySaved } from "./server.js";
import { drawing, element } from "./table.js";

const TONES = { fair: "good", unfair: "bad", undecided: "unsure" };
const kept = JSON.parse(sessionStorage.getItem("tweak") ?? "{}"); // so that a reload loses nothing
const pins = new Map(kept.pins);
const controls = new Map(); // by option
let about, latest, usual, starting;
let changes = kept.changes ?? {};

const plain = (name) => name.replaceAll("_", " ");
export const changesInForce = () => ({ ...changes });
export const inWords = (each) => Object.entries(each).map(([name, value]) => `${name}=${value}`).join(", ");

export function setUp(given) {
  about = given;
  offer(byId("tweaked-bots"), about.line_ups, about.skilled);
  const names = new Set(about.options.map((option) => option.name));
  load(Object.fromEntries(Object.entries(changes).filter(([name]) => names.has(name))));
}

function load(wanted) {
  changes = { ...wanted };
  usual = Object.fromEntries(about.options.map((option) => [option.name, option.value]));
  controls.clear();
  const single = about.options.filter((option) => option.group === null);
  byId("options").replaceChildren(...single.map((option) =>
    element("label", { className: "option" }, element("span", {}, plain(option.name), element("small", {}, option.help)), control(option))));
  byId("sheets").replaceChildren(...sheets());
  drawPins();
  update();
}

function control(option) {
  const value = changes[option.name] ?? option.value;
  const made = option.kind === "choice" ? element("select") : element("input", { type: { switch: "checkbox" }[option.kind] ?? option.kind });
  if (option.kind === "choice") made.append(...option.choices.map((choice) => element("option", { value: choice }, plain(choice))));
  if (option.kind === "number") [made.step, made.required] = [option.whole ? 1 : "any", true];
  if (option.between) [made.min, made.max] = option.between;
  show(made, value);
  controls.set(option.name, made);
  made.setAttribute("aria-label", option.name);
  made.classList.toggle("changed", option.name in changes);
  made[option.kind === "text" ? "onchange" : "oninput"] = () => {
    if (!made.validity.valid) return update();
    const now = option.kind === "switch" ? made.checked : option.kind === "number" ? Number(made.value) : made.value;
    now === usual[option.name] ? delete changes[option.name] : (changes[option.name] = now);
    made.classList.toggle("changed", option.name in changes);
    update();
  };
  if (option.kind === "number") made.onchange = () => made.reportValidity();
  return made;
}

// Groups that have the same members make one table, with a row for each card.
function sheets() {
  const groups = Map.groupBy(about.options.filter((option) => option.group !== null), (option) => option.group);
  const tables = Map.groupBy(groups.values(), (options) => JSON.stringify(options.map((option) => option.member)));
  return [...tables.values()].flatMap((columns) => {
    const headings = columns.map(([first]) => element("th", { scope: "col", title: first.help }, first.group === "deck" ? "copies" : plain(first.group)));
    const rows = columns[0].map((option, row) =>
      element("tr", {}, element("th", { scope: "row" }, plain(option.member)), columns.map((options) => element("td", {}, control(options[row])))));
    const table = element("table", {}, element("thead", {}, element("tr", {}, element("th"), headings)), element("tbody", {}, rows));
    return [element("h3", {}, columns.length > 1 ? "Cards" : columns[0][0].help), element("div", { className: "scroll" }, table)];
  });
}

function show(control, value) {
  control[control.type === "checkbox" ? "checked" : "value"] = value;
}

function mistake() {
  const [name, control] = [...controls].find(([, each]) => !each.validity.valid) ?? [];
  return name && `${name}: ${control.validationMessage}`;
}

// Some options follow the number of players.
function follow(values) {
  usual = values;
  for (const [name, control] of controls) if (!(name in changes) && control !== document.activeElement) show(control, usual[name]);
}

async function update() {
  const mine = (latest = {});
  keep();
  byId("figures").classList.add("stale");
  byId("progress").textContent = mistake() ?? "Starting. New rules are compiled first, and a learned bot practises them.";
  await starting; // the server plays whichever request comes last, so two must never race
  if (mine !== latest || mistake()) return;
  let figures = await (starting = ask("tweak", { changes, bots: byId("tweaked-bots").value }, { quietly: true }));
  if (figures && mine === latest) follow(figures.usual);
  const job = figures?.job;
  while (figures && mine === latest && figures.job === job) {
    if (figures.rows) draw(figures);
    if (figures.done) return;
    figures = await ask("figures", { job, step: figures.step }, { quietly: true });
  }
  if (mine === latest) byId("progress").textContent = "These figures are not for the present settings.";
}

function draw(figures) {
  const rates = figures.rows.filter((row) => row.is_win_rate).flatMap((row) => [row.before, row.after]).filter(Boolean);
  const centre = figures.fair ?? 0.5;
  const reach = Math.max(about.tolerance * 2, ...rates.flatMap((each) => [each.high - centre, centre - each.low])) * 1.1;
  const x = (rate) => `${50 + ((rate - centre) / reach) * 50}%`;
  const mark = (figure, y, colour) => !figure ? [] : [
    drawing("line", { x1: x(figure.low), x2: x(figure.high), y1: y, y2: y, stroke: colour, "stroke-width": 2 }),
    drawing("circle", { cx: x(figure.value), cy: y, r: 4, fill: colour }),
  ];
  const band = () => figures.fair ? [drawing("rect", { x: x(centre - about.tolerance), width: `${(about.tolerance / reach) * 100}%`, height: 22, fill: "#d5ece1" })] : [];
  const rows = figures.rows.map((row) => element("tr", {},
    element("th", { scope: "row" }, row.is_win_rate ? `Wins: ${plain(row.name)}` : row.name),
    cell(row, row.before),
    cell(row, row.after),
    element("td", {}, row.is_win_rate && drawing("svg", { "aria-hidden": true }, band(), mark(row.before, 6, "#a9b0ba"), mark(row.after, 15, "#0072b2"))),
  ));
  const headings = ["", "As it is", "Changed"].map((text) => element("th", { className: "n" }, text));
  const table = element("table", {}, element("thead", {}, element("tr", {}, headings, element("th"))), element("tbody", {}, rows));
  const note = "Grey is the game as it is, and blue has your changes. Fair is within the green band. ± is the 95% interval.";
  byId("figures").replaceChildren(verdict(figures.gap), table, element("p", { className: "note" }, note));
  byId("figures").classList.remove("stale");
  byId("message").querySelector(".bad")?.remove();
  byId("progress").textContent = `${figures.games.toLocaleString("en")} games${figures.done ? "" : " so far"}`;
}

function cell(row, figure) {
  const shown = (value) => (value * (row.is_rate ? 100 : 1)).toFixed(1);
  const text = figure && `${shown(figure.value)}${row.is_rate ? "%" : ""} ± ${shown((figure.high - figure.low) / 2)}`;
  return element("td", { className: `n ${figure?.verdict ?? ""}` }, text);
}

function verdict({ before, after }) {
  if (!after) return "";
  const points = (gap) => `${(gap.value * 100).toFixed(1)} points`;
  const was = before && Object.keys(changes).length ? ` As it is, that is ${points(before)} (${before.verdict || "no verdict"}).` : "";
  const tag = element("span", { className: "tag", id: "verdict" }, after.verdict || "no verdict");
  return element("div", { className: `tagged ${TONES[after.verdict] ?? "plain"}` }, tag, element("p", {}, `The largest gap from fair is ${points(after)}.${was}`));
}

function keep() {
  sessionStorage.setItem("tweak", JSON.stringify({ changes, pins: [...pins] }));
}

function drawPins() {
  keep();
  byId("pins").replaceChildren(...[...pins].map(([name, pinned]) => element("li", {},
    element("span", {}, name, name !== inWords(pinned) && element("small", {}, inWords(pinned))),
    element("button", { onclick: () => load(pinned) }, "Show"),
    element("button", { onclick: () => (pins.delete(name), drawPins()), "aria-label": `Remove ${name}` }, "Remove"),
  )));
}

byId("tweaked-bots").onchange = update;
byId("reset").onclick = () => load({});
byId("pinning").onsubmit = (event) => {
  event.preventDefault();
  if (!Object.keys(changes).length) return say("unsure", "Nothing", "Change something first.");
  if (mistake()) return say("bad", "Not pinned", mistake());
  const name = byId("pin-name").value.trim() || inWords(changes);
  if (pins.has(name)) return say("unsure", "Not pinned", `A pin is already called “${name}”. Remove it, or give another name.`);
  pins.set(name, { ...changes });
  byId("pin-name").value = "";
  drawPins();
};
for (const what of ["study", "sheet", "report"]) {
  byId(`save-${what}`).onclick = async () => {
    const present = Object.keys(changes).length ? [[inWords(changes), changes]] : [];
    if (mistake()) return say("bad", "Not saved", mistake());
    const isPinned = [...pins.values()].some((pinned) => inWords(pinned) === inWords(changes));
    const chosen = what === "sheet" ? present : [...pins, ...(isPinned ? [] : present)];
    saySaved(await ask("save", { what, pins: Object.fromEntries(chosen), bots: byId("tweaked-bots").value }));
  };
}
