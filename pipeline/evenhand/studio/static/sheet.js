// The designer's sheets, with a control in each cell that the rules read, and each card's worth.
import { byId } from "./server.js";
import { control, isChanged, optionNamed, plain } from "./settings.js";
import { element } from "./table.js";

const MOST_AT_ONCE = 3; // controls in a cell. Of more, only those that the card uses are shown at first
let rows = [];

export function drawSheets(sheets, hasWorths) {
  rows = [];
  byId("cards").hidden = !sheets.length;
  byId("sheets").replaceChildren(...sheets.flatMap((sheet) => {
    const headings = [sheet.headings[0], ...(hasWorths ? ["Worth"] : []), ...sheet.headings.slice(1)];
    const head = element("thead", {}, element("tr", {}, headings.map((heading) => element("th", { scope: "col" }, heading))));
    const table = element("table", {}, head, element("tbody", {}, sheet.rows.map((row) => drawRow(row, hasWorths))));
    return [sheets.length > 1 ? element("h3", {}, sheet.title) : "", element("div", { className: "scroll" }, table)];
  }));
  search();
}

function drawRow({ card, cells }, hasWorths) {
  const worth = element("td", { className: "worth" });
  const row = element("tr", {}, element("th", { scope: "row" }, card), hasWorths && worth, cells.map(drawCell));
  const values = cells.flatMap((cell) => cell.text ?? cell.options.map((name) => optionNamed(name).value));
  rows.push({ card, row, worth, text: [card, ...values].join(" ").toLowerCase() });
  return row;
}

function drawCell({ text, options }) {
  if (text === null) return element("td", {}, options.map((name) => control(optionNamed(name))));
  const labelled = (name) => element("label", {}, `${plain(optionNamed(name).group)} `, control(optionNamed(name)));
  const isUsed = (name) => options.length <= MOST_AT_ONCE || optionNamed(name).value || isChanged(name);
  const unused = options.filter((name) => !isUsed(name));
  const more = unused.length > 0 && element("button", { onclick: () => more.replaceWith(...unused.map(labelled)), title: "Show all that the rules can read here" }, "…");
  return element("td", { className: "worded" }, element("span", {}, text), options.filter(isUsed).map(labelled), more);
}

// Without `worths`, the column is cleared.
export function drawWorths(worths) {
  for (const { card, worth } of rows) {
    const found = worths && Object.hasOwn(worths, card) && worths[card];
    const points = (share) => (share * 100).toFixed(1).replace("-", "−");
    worth.replaceChildren(...(found ? [`${points(found.value)} ± ${points((found.high - found.low) / 2)}`, element("b", {}, found.verdict)] : []));
  }
}

function search() {
  const wanted = byId("search").value.toLowerCase().split(/\s+/);
  for (const { row, text } of rows) row.hidden = !wanted.every((word) => text.includes(word));
}

byId("search").oninput = search;
