// The figures with the changes, beside those of the game as it is.
import { classes, drawing, element } from "./table.js";

const TONES = { fair: "good", unfair: "bad", undecided: "unsure" };

const judged = (row) => [row.before, row.after].filter((figure) => figure && figure.fair !== null);

export function drawVerdict({ word, text }, properties = {}) {
  return element("div", { className: `tagged ${TONES[word] ?? "plain"}` }, element("span", { className: "tag", ...properties }, word), element("p", {}, text));
}

export function figureInWords(row, figure, isChange = false) {
  if (!figure) return "";
  const shown = (value) => (value * (row.is_rate ? 100 : 1)).toFixed(1);
  const size = shown(Math.abs(figure.value)), sign = isChange && Number(size) ? (figure.value < 0 ? "−" : "+") : "";
  return `${sign}${size}${row.is_rate && !isChange ? "%" : ""}${figure.low === null ? "" : ` ± ${shown((figure.high - figure.low) / 2)}`}`;
}

export function drawFigures(figures, tolerance) {
  const hasChanges = Object.keys(figures.changes).length > 0;
  const sides = hasChanges ? { before: "As it is", after: "Changed", difference: "Difference" } : { after: "As it is" };
  const distances = figures.rows.flatMap(judged).flatMap((each) =>
    [each.value, each.low ?? each.value, each.high ?? each.value].map((rate) => Math.abs(rate - each.fair)));
  const reach = Math.max(tolerance * 2, ...distances) * 1.1;
  const rows = figures.rows.map((row) => element("tr", {},
    element("th", { scope: "row" }, row.name),
    Object.keys(sides).map((side) => element("td", { className: classes("n", side, row[side]?.verdict) }, figureInWords(row, row[side], side === "difference"))),
    element("td", {}, judged(row).length > 0 && drawMarks(row, hasChanges, tolerance, reach)),
  ));
  const headings = ["", ...Object.values(sides), ""].map((text) => element("th", { className: "n" }, text));
  const key = `${hasChanges ? "Grey is the game as it is, and blue has your changes. A difference of rates is in points. " : ""}A mark within the green band is fair for its number of players. ± is the 95% interval.`;
  const { word, text } = figures.verdicts.before;
  return [
    element("table", {}, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows)),
    hasChanges ? element("p", { className: "note" }, `Without your changes: ${word}. ${text}`) : "",
    element("p", { className: "note" }, key),
  ];
}

function drawMarks(row, hasChanges, tolerance, reach) {
  const x = (gap) => `${50 + (gap / reach) * 50}%`;
  const mark = (figure, y, colour) => !figure ? [] : [
    drawing("line", { x1: x((figure.low ?? figure.value) - figure.fair), x2: x((figure.high ?? figure.value) - figure.fair), y1: y, y2: y, stroke: colour, "stroke-width": 2 }),
    drawing("circle", { cx: x(figure.value - figure.fair), cy: y, r: 4, fill: colour }),
  ];
  const band = drawing("rect", { x: x(-tolerance), width: `${(tolerance / reach) * 100}%`, height: 22, fill: "#d5ece1" });
  const marks = hasChanges ? [...mark(row.before, 6, "#8d96a3"), ...mark(row.after, 15, "#0072b2")] : mark(row.after, 11, "#8d96a3");
  return drawing("svg", { "aria-hidden": true }, band, marks);
}
