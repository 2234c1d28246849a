// What happens inside the game, with the changes of the Tweak screen beside it.
import { byId, drawProgress, offer, start } from "./server.js";
import { changesFor, inWords } from "./settings.js";
import { element } from "./table.js";

let about, shown, work;

export function setUp(given) {
  about = given;
  offer(byId("inside-bots"), about.line_ups, about.skilled);
  shown = null;
}

export async function enter() {
  const changes = changesFor(about);
  const wanted = { changes, bots: byId("inside-bots").value }, note = byId("inside-note");
  if (JSON.stringify(wanted) === shown) return;
  shown = JSON.stringify(wanted);
  byId("inside-figures").replaceChildren();
  note.replaceChildren();
  work?.cancel();
  const mine = (work = start("inside", wanted, (progress) => drawProgress(note, progress, mine.cancel)));
  const answer = await mine.answer;
  if (work !== mine) return;
  if (!answer.html) {
    shown = null;
    return note.replaceChildren(answer.error ?? "Cancelled", element("button", { onclick: enter }, "Try again"));
  }
  byId("inside-figures").innerHTML = answer.html; // the server's template has escaped the designer's words
  note.textContent = inWords(changes) ? `Changed: ${inWords(changes)}` : "Change something in Tweak to compare it here.";
}

byId("inside-bots").onchange = enter;
