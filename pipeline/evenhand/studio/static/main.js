// Switches between the screens, and sets each up again when the game's files are saved.
import * as inside from "./inside.js";
import * as play from "./play.js";
import { ask, byId, say } from "./server.js";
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
  if (about && !ready.has(name)) screens[name].setUp(about);
  if (about) ready.add(name);
  if (about) screens[name].enter?.();
}

async function keepUp() {
  const status = await ask("status", {}, { quietly: true });
  if (!status) return;
  byId("problem").hidden = !status.problem;
  byId("problem").textContent = `${status.problem}\n\nThe last rules that loaded are still in use.`;
  if (status.version !== about?.version) {
    if (about) say("good", "Reloaded", "Your files have changed, and the studio now plays them.");
    about = await ask("about");
    byId("title").textContent = about?.title ?? "";
    ready.clear();
    show();
  }
  setTimeout(keepUp, 600);
}

addEventListener("hashchange", show);
keepUp();
