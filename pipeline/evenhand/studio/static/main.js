// Switches between the screens, and sets each up again when the game's files are saved.
import * as inside from "./inside.js";
import * as play from "./play.js";
import { ask, byId, keep, post, recall, say } from "./server.js";
import { element, hues } from "./table.js";
import * as tweak from "./tweak.js";
import * as watch from "./watch.js";

const screens = { play, watch, tweak, inside };
const ready = new Set();
let about;

function show() {
  const name = Object.hasOwn(screens, location.hash.slice(1)) ? location.hash.slice(1) : "play";
  for (const each of Object.keys(screens)) {
    byId(`${each}-screen`).hidden = each !== name;
    const tab = document.querySelector(`.tabs a[href="#${each}"]`);
    each === name ? tab.setAttribute("aria-current", "page") : tab.removeAttribute("aria-current");
  }
  if (!about) return;
  if (!ready.has(name)) screens[name].setUp(about);
  ready.add(name);
  screens[name].enter?.();
}

function drawSaved(saved) {
  const [summary, list] = byId("saved").children, files = Object.entries(saved);
  if (files.length === list.children.length) return;
  byId("saved").hidden = false;
  summary.textContent = `Saved (${files.length})`;
  list.replaceChildren(...files.map(([file, href]) => element("li", {}, href ? element("a", { href, target: "_blank" }, file) : file)));
}

async function keepUp() {
  const status = await post("status");
  if (status.error) return say("bad", "Stopped", status.error);
  byId("problem").hidden = !status.problem;
  byId("problem").textContent = `${status.problem}\n\nThe last rules that worked are still in use.`;
  if (status.problem) byId("message").querySelector(".good")?.remove();
  drawSaved(status.saved);
  if (status.version !== about?.version) {
    if (about) say("good", "Reloaded", "Your files have changed, and the studio now plays them.");
    about = await ask("about");
    byId("title").textContent = about?.title ?? "";
    ready.clear();
    show();
  }
  setTimeout(keepUp, 600);
}

for (const [suit, hue] of recall("hues") ?? []) hues.set(suit, hue); // so that a reload keeps each card's colour
addEventListener("pagehide", () => keep("hues", [...hues]));
addEventListener("hashchange", show);
keepUp();
