// Changing options and cells, and seeing the balance move.
import { drawFigures, drawVerdict } from "./figures.js";
import { drawPins, noteFigures, pins } from "./pins.js";
import { ask, byId, drawProgress, offer, say, saySaved, start } from "./server.js";
import * as settings from "./settings.js";
import { drawSheets, drawWorths } from "./sheet.js";
import { element } from "./table.js";

const { changesInForce, inWords, mistake, plain } = settings;
const PAUSE = 150; // milliseconds after a key, in case another follows
let about, work, waiting, shown;

const wanted = () => ({ changes: changesInForce(), bots: byId("tweaked-bots").value });
const isWanted = ({ changes, bots }) => !mistake() && JSON.stringify({ changes, bots }) === JSON.stringify(wanted());
const hasWorths = () => about.has_cards && about.sheets.length > 0;

export function setUp(given) {
  about = given;
  offer(byId("tweaked-bots"), about.line_ups, about.skilled);
  settings.setUp(about.options, update);
  const inSheets = new Set(about.sheets.flatMap((sheet) => sheet.card_options));
  const groups = Map.groupBy(about.options.filter((option) => !inSheets.has(option.group)), (option) => option.group);
  byId("options").replaceChildren(...[...groups].sort(([a], [b]) => (b === null) - (a === null)).flatMap(([group, options]) => [
    group === null ? "" : element("h3", {}, plain(group), element("small", {}, options[0].help)),
    ...options.map((option) => element("div", { className: "option" },
      element("span", {}, plain(option.member ?? option.name), group === null && element("small", {}, option.help)), settings.control(option, true))),
  ]));
  drawSheets(about.sheets, hasWorths());
  drawPins();
  update();
}

function drawChanges() {
  const changes = Object.entries(changesInForce()).map(([name, value]) => {
    const option = settings.optionNamed(name);
    const undo = () => settings.load(Object.fromEntries(Object.entries(changesInForce()).filter(([each]) => each !== name)));
    const text = `${settings.nameInWords(option)}: ${settings.valueInWords(settings.usual(option))} → ${settings.valueInWords(value)}`;
    return element("li", {}, text, element("button", { onclick: undo, title: "Take this change back" }, "×"));
  });
  byId("changes").replaceChildren(...(changes.length ? changes : [element("li", { className: "none" }, "Nothing is changed.")]));
}

function update() {
  work?.cancel();
  clearTimeout(waiting);
  work = shown = null;
  byId("figures").classList.add("stale");
  byId("outcome").replaceChildren(mistake() ? drawVerdict({ word: "mistake", text: mistake() }) : "");
  for (const id of ["progress", "worth-progress"]) byId(id).replaceChildren();
  drawWorths();
  drawChanges();
  if (!mistake()) waiting = setTimeout(play, PAUSE);
}

// Gives null unless it finishes, and is still what the screen asks for.
async function run(action, progress, onAnswer) {
  const mine = (work = start(action, wanted(), (news) => {
    const soFar = news.so_far && isWanted(news.so_far) ? news.so_far : null;
    if (soFar) onAnswer(soFar);
    drawProgress(progress, soFar ? { words: `${games(soFar)} so far`, share: soFar.games / soFar.most } : news, mine.cancel);
  }));
  const answer = await mine.answer;
  if (work !== mine) return null;
  const again = element("button", { onclick: update }, "Go on");
  progress.replaceChildren(...(answer.cancelled ? [action === "tweak" && shown ? `Cancelled after ${games(shown)}` : "Cancelled", again] : []));
  if (answer.error) (action === "tweak" ? (fail(), byId("outcome")) : progress).replaceChildren(drawVerdict({ word: "no figures", text: answer.error }));
  if (answer.error || answer.cancelled || !isWanted(answer)) return null;
  onAnswer(answer);
  return answer;
}

const games = (figures) => `${figures.games.toLocaleString("en")} games`;
const fail = () => ((shown = null), byId("figures").classList.add("stale"));

async function play() {
  const figures = await run("tweak", byId("progress"), draw);
  if (!figures) return;
  byId("progress").textContent = games(figures);
  if (hasWorths()) run("worths", byId("worth-progress"), (answer) => drawWorths(answer.worths));
}

function draw(figures) {
  shown = figures;
  byId("outcome").replaceChildren(drawVerdict(figures.verdicts.after, { id: "verdict" }));
  byId("figures").replaceChildren(...drawFigures(figures, about.tolerance));
  byId("figures").classList.remove("stale");
  noteFigures(figures);
}

byId("tweaked-bots").onchange = update;
byId("reset").onclick = () => settings.load({});
byId("pinning").onsubmit = (event) => {
  event.preventDefault();
  const changes = changesInForce(), name = byId("pin-name").value.trim() || inWords(changes);
  if (mistake()) return say("bad", "Not pinned", mistake());
  if (!Object.keys(changes).length) return say("unsure", "Not pinned", "Change something first.");
  if (pins.has(name)) return say("unsure", "Not pinned", `A pin is already called “${name}”. Remove it, or give another name.`);
  pins.set(name, { changes, figures: shown });
  byId("pin-name").value = "";
  drawPins();
};
for (const what of ["study", "sheet", "report"]) {
  const button = byId(`save-${what}`);
  button.onclick = async () => {
    if (mistake()) return say("bad", "Not saved", mistake());
    const { changes, bots } = wanted(), pinned = [...pins].map(([name, pin]) => [name, pin.changes]);
    const present = Object.keys(changes).length ? [[inWords(changes), changes]] : [];
    const isPinned = pinned.some(([, each]) => inWords(each) === inWords(changes));
    const chosen = what === "sheet" ? present : [...pinned, ...(isPinned ? [] : present)];
    button.disabled = true;
    saySaved(await ask("save", { what, pins: Object.fromEntries(chosen), bots }));
    button.disabled = false;
  };
}
