// The changes in force, and the controls that make them.
import { keep, recall } from "./server.js";
import { element } from "./table.js";

const LONGEST_SLIDER = 2000; // steps
const shown = new Map(); // by option: its box, and a function that shows its value
let options = new Map(), onChange;
let changes = recall("changes") ?? {};

export const plain = (name) => name.replaceAll("_", " ");
export const changesInForce = () => Object.fromEntries(Object.entries(changes).sort(([a], [b]) => (a < b ? -1 : 1)));
export const changesFor = (about) => Object.fromEntries(Object.entries(changesInForce()).filter(([name]) => about.options.some((option) => option.name === name)));
export const inWords = (each) => Object.entries(each).map(([name, value]) => `${name}=${value}`).join(", ");
export const optionNamed = (name) => options.get(name);
export const isChanged = (name) => Object.hasOwn(changes, name);

// Some options follow the number of players.
export const usual = (option) => option.by_players[changes.players] ?? option.value;

export function setUp(given, listener) {
  [options, onChange] = [new Map(given.map((option) => [option.name, option])), listener];
  shown.clear();
  changes = Object.fromEntries(Object.entries(changes).filter(([name]) => options.has(name)));
}

export function load(wanted) {
  changes = Object.fromEntries(Object.entries(wanted).filter(([name]) => options.has(name)));
  changed();
}

// A box in which a value is being typed is left alone, and so is one with a mistake, unless all are loaded afresh.
function changed(source) {
  keep("changes", changes);
  for (const { box, show } of shown.values()) show(box !== source && (!source || box.validity.valid));
  onChange();
}

export function mistake() {
  const [name, { box } = {}] = [...shown].find(([, each]) => !each.box.validity.valid) ?? [];
  return name && `${name}: ${box.validationMessage}`;
}

export function control(option, hasSlider) {
  const [least, most] = option.between ?? [];
  const box = option.kind === "choice" ? element("select") : element("input", { type: { switch: "checkbox" }[option.kind] ?? option.kind });
  if (option.kind === "choice") box.append(...option.choices.map((choice) => element("option", { value: choice }, plain(choice))));
  if (option.kind === "number") Object.assign(box, { step: option.whole ? 1 : "any", required: true }, option.between && { min: least, max: most });
  box.setAttribute("aria-label", option.name);
  const slider = hasSlider && least < most && (!option.whole || most - least <= LONGEST_SLIDER) &&
    element("input", { type: "range", min: least, max: most, step: option.whole ? 1 : (most - least) / 100, "aria-label": option.name });
  const was = element("small", { className: "was" });
  const property = option.kind === "switch" ? "checked" : "value";
  const show = (inTheBox) => {
    const value = isChanged(option.name) ? changes[option.name] : usual(option);
    if (inTheBox) box[property] = value;
    if (slider) slider.value = value;
    box.classList.toggle("changed", isChanged(option.name));
    was.textContent = isChanged(option.name) ? `was ${valueInWords(usual(option))}` : "";
  };
  let settled; // the value before the typing began, so that a refused 12 does not leave a 1 in force
  const settle = () => (settled = isChanged(option.name) ? changes[option.name] : usual(option));
  const take = () => {
    const now = !box.validity.valid ? settled : option.kind === "number" ? Number(box.value) : box[property];
    now === usual(option) ? delete changes[option.name] : (changes[option.name] = now);
    changed(box);
  };
  settle();
  Object.assign(box, { oninput: take, onfocus: settle, onchange: () => box.reportValidity() && settle() });
  if (slider) slider.oninput = () => ((box.value = slider.value), take());
  shown.set(option.name, { box, show });
  show(true);
  const range = slider && element("span", { className: "range" }, element("small", {}, least), slider, element("small", {}, most));
  return element("span", { className: "control" }, range, box, was);
}

export const valueInWords = (value) => (value === true ? "on" : value === false ? "off" : value === "" ? "blank" : plain(String(value)));
export const nameInWords = (option) => (option.member === null ? plain(option.name) : `${plain(option.member)}, ${option.group === "deck" ? "copies" : plain(option.group)}`);
