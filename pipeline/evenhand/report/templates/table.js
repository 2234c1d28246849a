// Draws a table, and steps through a game. The studio and a report's replays share it.
// All text goes in through text nodes, so a card's name is never taken for markup.

export const SEAT_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#8a7d12"];
const MOST_SHOWN = 18; // cards of one pile

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "style") Object.entries(value).forEach(([key, each]) => made.style.setProperty(key, each));
    else if (name.startsWith("aria-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

export function drawing(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children.flat());
  return made;
}

function tint(name) {
  const hue = [...name.replace(/[\d\s]+/g, "")].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 359, 7);
  return /\p{L}/u.test(name) ? `hsl(${hue} 65% 92%)` : "#fff";
}

function drawPiece(piece, count, picking) {
  const canPick = picking?.keys.has(piece.key);
  const properties = { className: `piece${!piece.name ? " back" : piece.face_down ? " down" : ""}` };
  if (piece.name) properties.style = { "--face": tint(piece.name) };
  else if (!piece.stats.length) Object.assign(properties, { role: "img", "aria-label": `${count} face down` });
  if (canPick) {
    properties.onclick = () => picking.pick(piece.key);
    properties["aria-pressed"] = picking.picked.includes(piece.key);
  }
  const name = [piece.name, count > 1 && `×${count}`].filter(Boolean).join(" ");
  return element(canPick ? "button" : "div", properties, name, piece.stats.map((stat) => element("small", {}, stat)));
}

function drawPile(pieces, inOrder, picking) {
  const alike = new Map();
  pieces.forEach((piece, place) => {
    const key = inOrder ? place : JSON.stringify(piece);
    alike.set(key, [piece, (alike.get(key)?.[1] ?? 0) + 1]);
  });
  const drawn = [...alike.values()].map(([piece, count]) => drawPiece(piece, count, picking));
  const pile = element("div", { className: "pieces" }, drawn.length ? drawn : element("small", {}, "none"));
  const isNeeded = pieces.some((piece) => picking?.keys.has(piece.key));
  return drawn.length > MOST_SHOWN && !isNeeded ? element("details", {}, element("summary", { className: "note" }, "Show"), pile) : pile;
}

function drawZone(zone, picking) {
  if (!zone.pieces) return element("div", { className: "zone" }, element("h4", {}, zone.name), zone.text);
  if (!zone.columns) {
    const title = zone.pieces.length > 1 ? `${zone.name} (${zone.pieces.length})` : zone.name;
    return element("div", { className: "zone" }, element("h4", {}, title), drawPile(zone.pieces, zone.in_order, picking));
  }
  const style = { "grid-template-columns": `repeat(${zone.columns}, minmax(44px, 110px))` };
  const board = element("div", { className: "board", style }, zone.pieces.map((piece) => drawPiece(piece, 1, picking)));
  return element("div", { className: "zone wide" }, element("h4", {}, zone.name), board);
}

// `picking` makes buttons of the pieces that a move is about. `names` says who has each seat.
export function drawTable(scene, picking, names = []) {
  const zonesOf = (seat) => scene.zones.filter((zone) => zone.seat === seat);
  const draw = (seat) => element("div", { className: "zones" }, zonesOf(seat).map((zone) => drawZone(zone, picking)));
  const seats = scene.seats.map((seat, number) => {
    const notes = [names[number], seat.role === "hidden" ? "role hidden" : seat.role, seat.won && "wins"].filter(Boolean);
    const heading = element("h3", {}, `Seat ${number + 1}`, element("small", {}, notes.join(" · ")), `Score ${seat.score ?? "?"}`);
    const className = `area seat${number === scene.to_move ? " to-move" : ""}`;
    return element("section", { className, style: { "--seat": SEAT_COLOURS[number] } }, heading, draw(number));
  });
  const shared = zonesOf(null).length && element("section", { className: "area", "aria-label": "The table" }, draw(null));
  return element("div", {}, scene.ending && drawEnding(scene), shared || "", element("div", { className: "seats" }, seats));
}

function drawEnding(scene) {
  const winners = scene.seats.flatMap((seat, number) => (seat.won ? [number + 1] : []));
  const result = winners.length > 1 ? `Seats ${new Intl.ListFormat("en-GB").format(winners.map(String))} win` : winners.length ? `Seat ${winners[0]} wins` : "Nobody wins";
  const text = element("p", {}, `${result}: ${scene.ending}.`);
  return element("div", { className: "sentence tagged good ending" }, element("span", { className: "tag" }, "Game over"), text);
}

export function drawStory(lines, since) {
  const items = lines.map((line, number) => {
    const classes = [line.startsWith(" ") && "detail", number >= since && "latest"];
    return element("li", { className: classes.filter(Boolean).join(" ") }, line.trim());
  });
  const story = element("ol", { className: "story", tabIndex: 0, "aria-label": "What has happened" }, items);
  requestAnimationFrame(() => (story.scrollTop = story.scrollHeight));
  return story;
}

// Gives a function that goes to a frame. `onShow` is told each frame that is shown.
export function showFilm(parent, film, onShow = () => {}) {
  const last = film.frames.length - 1;
  const stage = element("div", { className: "game" });
  const slider = element("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Move" });
  const place = element("output", {});
  const go = (wanted) => {
    const number = Math.max(0, Math.min(last, wanted));
    const frame = film.frames[number];
    const story = drawStory(film.lines.slice(0, frame.lines), film.frames[number - 1]?.lines ?? 0);
    const table = drawTable({ ...frame, zones: frame.zones.map((zone) => film.zones[zone]) });
    stage.replaceChildren(table, element("div", { className: "side" }, story));
    slider.value = number;
    place.textContent = `Move ${frame.made} of ${film.frames[last].made}`;
    onShow(frame);
  };
  const button = (label, to) => element("button", { onclick: () => go(to(Number(slider.value))) }, label);
  const buttons = [button("Start", () => 0), button("Back", (at) => at - 1), button("Forward", (at) => at + 1), button("End", () => last)];
  slider.oninput = () => go(Number(slider.value));
  document.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && stage.offsetParent && !event.altKey && !event.target.matches("input, select")) go(Number(slider.value) + step);
  };
  parent.replaceChildren(element("div", { className: "controls" }, buttons, slider, place), stage);
  go(0);
  return go;
}
