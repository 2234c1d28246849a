// What happens inside the game, with the changes of the Tweak screen beside it.
import { ask, byId, offer } from "./server.js";
import { changesInForce, inWords } from "./tweak.js";

let shown;

export function setUp(about) {
  offer(byId("inside-bots"), about.line_ups, about.skilled);
  shown = null;
}

export async function enter() {
  const wanted = { changes: changesInForce(), bots: byId("inside-bots").value };
  if (JSON.stringify(wanted) === JSON.stringify(shown)) return;
  shown = wanted;
  byId("inside-figures").replaceChildren();
  byId("inside-note").textContent = "Looking inside a sample of games.";
  const answer = await ask("inside", wanted);
  if (shown !== wanted) return;
  if (!answer) shown = null;
  byId("inside-figures").innerHTML = answer?.html ?? ""; // the server's template has escaped the designer's words
  const changes = inWords(wanted.changes);
  byId("inside-note").textContent = changes ? `Changed: ${changes}` : "Change something in Tweak to compare it here.";
}

byId("inside-bots").onchange = enter;
