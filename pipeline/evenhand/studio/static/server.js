// Asking the server, and telling the designer what came of it.
import { element } from "./table.js";

export const byId = (id) => document.getElementById(id);
const SLOW = "Working. New rules are compiled first, and the learned bot takes minutes to teach itself.";
let fading;

export function say(tone, tag, ...content) {
  const note = element("div", { className: `tagged ${tone}` }, element("span", { className: "tag" }, tag), element("p", {}, content));
  byId("message").replaceChildren(note);
  clearTimeout(fading);
  if (tone === "good") fading = setTimeout(() => note.remove(), 20000);
  return note;
}

// Gives null if it failed, once it has said why.
export async function ask(action, given = {}, { quietly = false } = {}) {
  let note;
  const slow = quietly ? 0 : setTimeout(() => (note = say("plain", "Wait", SLOW)), 1500);
  try {
    const response = await fetch(`api/${action}`, { method: "POST", body: JSON.stringify(given) });
    const isJson = response.headers.get("content-type")?.includes("json");
    const answer = isJson ? await response.json() : { error: await response.text() };
    if (!answer.error) return answer;
    say("bad", "Problem", answer.error);
  } catch {
    say("bad", "Stopped", "The studio has stopped. Run `evenhand studio` again, and open the address that it prints.");
  } finally {
    clearTimeout(slow);
    note?.remove();
  }
  return null;
}

export function saySaved(answer) {
  const link = answer?.link && element("a", { href: answer.link, target: "_blank" }, "Open the report.");
  if (answer) say("good", "Saved", `${answer.files.join(", ")} `, link);
}

// Keeps what was chosen, if that is still on offer.
export function offer(select, choices, usual = choices[0]) {
  const chosen = choices.includes(select.value) ? select.value : usual;
  select.replaceChildren(...choices.map((choice) => element("option", { value: choice }, choice)));
  select.value = chosen;
}
