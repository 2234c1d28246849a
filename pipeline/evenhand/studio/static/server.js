// Asking the server, and telling the designer what came of it.
import { element } from "./table.js";

export const byId = (id) => document.getElementById(id);
const STOPPED = "The studio has stopped. Run `evenhand studio` again, and open the address that it prints.";
const [SOON, SLOW] = [200, 1000]; // milliseconds
const unfinished = new Set();
let fading;

export function say(tone, tag, ...content) {
  const close = element("button", { onclick: () => note.remove(), "aria-label": "Close" }, "×");
  const note = element("div", { className: `tagged ${tone}` }, element("span", { className: "tag" }, tag), element("p", {}, content), close);
  byId("message").replaceChildren(note);
  clearTimeout(fading);
  if (tone === "good") fading = setTimeout(() => note.remove(), 8000);
}

export async function post(action, given = {}, { task = "", ...options } = {}) {
  try {
    const response = await fetch(`api/${action}?task=${task}`, { method: "POST", body: JSON.stringify(given), ...options });
    const isJson = response.headers.get("content-type")?.includes("json");
    return isJson ? await response.json() : { error: await response.text() };
  } catch {
    return options.signal?.aborted ? { cancelled: true } : { error: STOPPED, has_stopped: true };
  }
}

// Work on the server. Its `answer` may have an `error`, or be `cancelled`. `onProgress` is told how it is going.
export function start(action, given, onProgress) {
  const [task, aborting] = [crypto.randomUUID(), new AbortController()];
  let isOver = false;
  const cancel = () => {
    if (!isOver) post("cancel", { task }, { keepalive: true });
    isOver = true;
    aborting.abort();
  };
  const follow = async () => {
    const progress = isOver || (await post("progress", { task }));
    if (isOver || progress.error) return;
    onProgress(progress);
    setTimeout(follow, SOON);
  };
  setTimeout(follow, SOON);
  if (action !== "save") unfinished.add(cancel);
  const answer = post(action, given, { task, signal: aborting.signal }).finally(() => ((isOver = true), unfinished.delete(cancel)));
  return { answer, cancel };
}

export function drawProgress(parent, { words, share }, cancel) {
  if (!parent.querySelector("progress")) parent.replaceChildren(element("progress"), element("span"), element("button", {}, "Cancel"));
  const [bar, text, button] = parent.children;
  share === null ? bar.removeAttribute("value") : (bar.value = share);
  [text.textContent, button.onclick] = [words, cancel];
}

// Gives null if it was cancelled, or if it failed, once it has said why.
export async function ask(action, given = {}) {
  const [row, started] = [element("div", { className: "working" }), Date.now()];
  const work = start(action, given, (progress) => {
    if (Date.now() < started + SLOW) return;
    drawProgress(row, progress, work.cancel);
    if (!row.isConnected) byId("work").append(row);
  });
  const answer = await work.answer;
  row.remove();
  if (answer.error) say("bad", answer.has_stopped ? "Stopped" : "Problem", answer.error);
  return answer.error || answer.cancelled ? null : answer;
}

export function saySaved(answer) {
  const link = answer?.link && element("a", { href: answer.link, target: "_blank" }, "Open the report.");
  if (answer) say("good", "Saved", `${answer.files.join(", ")} `, link);
}

// What a screen keeps, so that a reload loses nothing.
export const recall = (name) => JSON.parse(sessionStorage.getItem(name));
export const keep = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));

export const botsInWords = (name) => name.replaceAll("learned:course=short", "learned (short course)");

// Keeps what was chosen, if that is still on offer.
export function offer(select, choices, usual = choices[0]) {
  select.replaceChildren(...choices.map((choice) => element("option", { value: choice }, botsInWords(choice))));
  select.value = choices.includes(recall(select.id)) ? recall(select.id) : usual;
}

addEventListener("change", ({ target }) => target.matches("select[id]") && keep(target.id, target.value), true);
addEventListener("pagehide", () => unfinished.forEach((cancel) => cancel()));
