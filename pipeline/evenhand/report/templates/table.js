// Draws a table. The studio and a report's replays share it.
// All text goes in through text nodes, so a card's name is never taken for markup.

export const SEAT_COLOURS = ["#0072b2", "#b36b00", "#00805d", "#b5508a", "#2b86a8", "#c24e00", "#332288", "#756a0f"];
const EMPTY = "·";
const FRENCH_SUITS = { hearts: "red", diamonds: "orange", clubs: "green", spades: "slateblue" };
const MOST_SHOWN = 18, MOST_IN_A_CROWD = 6; // different cards of one pile
const MOST_LINES = 400;
// Ways to make room, in the order in which they are tried: how much is left out, and the scale.
const SQUEEZES = [[0, 1], [0, 0.9], [1, 1], [1, 0.9], [2, 0.9], [2, 0.8], [3, 0.8], [3, 0.7], [3, 0.6]];
export const hues = new Map();

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name === "style") Object.entries(value).forEach(([key, each]) => made.style.setProperty(key, each));
    else if (/^(aria-|data-|role$)/.test(name)) made.setAttribute(name, value);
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

export const classes = (...names) => names.filter(Boolean).join(" ");

// Each new suit turns the hue by the golden angle, which keeps it far from all the earlier ones.
function colourOf(suit) {
  const named = (Object.hasOwn(FRENCH_SUITS, suit) ? FRENCH_SUITS[suit] : suit).toLowerCase();
  if (/^[a-z]+$/.test(named) && CSS.supports("color", named)) return `color-mix(in srgb, ${named} 28%, white)`;
  if (!hues.has(suit)) hues.set(suit, hues.size);
  return `hsl(${(45 + hues.get(suit) * 137.5) % 360} 70% ${hues.get(suit) % 3 === 2 ? 80 : 87}%)`;
}

const looks = ({ name, stats, face_down, seat }) => JSON.stringify([name, stats, face_down, seat]);

// `view` has the scene that was shown `before`, the `fronts` of the cards, and what can be picked.
function drawPiece(piece, { count = 1, isNew }, view) {
  const front = piece.kind && Object.hasOwn(view.fronts, piece.kind) ? view.fronts[piece.kind] : null;
  const canPick = view.picking?.keys.has(piece.key);
  const isBlank = piece.name === EMPTY || (piece.place && piece.name === "0");
  const properties = {
    className: classes("piece", !piece.name ? "back" : piece.face_down && "down", front && "printed", isNew && "new",
      piece.seat !== null && (piece.name === `seat ${piece.seat + 1}` ? "token" : "owned")),
    style: { "--face": piece.name && !isBlank ? colourOf(piece.suit || piece.name) : "#fff", "--owner": SEAT_COLOURS[piece.seat] ?? "" },
    "data-key": piece.key,
  };
  if (!piece.name && !piece.place) Object.assign(properties, { role: "img", "aria-label": `${count} face down` });
  if (canPick) Object.assign(properties, pickable(piece.key, view));
  const cell = ([heading, text]) => element("span", {}, element("i", {}, heading), " ", text);
  const made = element(canPick ? "button" : "div", properties,
    piece.place && element("small", { className: "place" }, piece.place),
    element("b", {}, piece.name === EMPTY ? "" : piece.name, count > 1 && element("em", {}, ` ×${count}`)),
    front?.costs.length > 0 && element("small", { className: "costs" }, front.costs.map(cell)),
    front?.picture && element("img", { src: front.picture, alt: "", loading: "lazy" }),
    front?.stats.length > 0 && element("small", { className: "stats" }, front.stats.map(cell)),
    front?.text && element("small", { className: "text" }, front.text),
    piece.stats.length > 0 && element("small", { className: "state" }, piece.stats.map((stat) => element("span", {}, stat))),
  );
  if (front && !canPick) made.tabIndex = -1; // so that a tap shows it in full
  return made;
}

const pickable = (key, { picking }) => ({ onclick: () => picking.pick(key), "aria-pressed": picking.picked.includes(key) });

// The heading of a zone or a seat, which a move may name as its target.
function drawName(key, text, view) {
  return view.picking?.keys.has(key) ? element("button", { className: "target", "data-key": key, ...pickable(key, view) }, text) : text;
}

function drawPile(zone, earlier, view) {
  const had = Map.groupBy(earlier?.pieces ?? zone.pieces, looks);
  const alike = Map.groupBy(zone.pieces, (piece, place) => (zone.in_order ? place : looks(piece) + piece.key));
  const drawn = [...alike.values()].map((same) => {
    const isNew = same.length > (had.get(looks(same[0]))?.length ?? 0);
    return drawPiece(same[0], { count: same.length, isNew }, view);
  });
  const pile = element("div", { className: "pieces" }, drawn.length ? drawn : element("small", {}, "none"));
  const isNeeded = /^hand/i.test(zone.name) || zone.pieces.some((piece) => view.picking?.keys.has(piece.key));
  if (isNeeded || drawn.length <= MOST_IN_A_CROWD) return [pile];
  const opener = element("button", { className: "opener", onclick: () => opener.parentNode.classList.add("opened") }, "Show");
  pile.classList.add(drawn.length > MOST_SHOWN ? "folded" : "crowd");
  return [pile, opener];
}

function drawZone(zone, view) {
  const earlier = view.before?.zones.find((each) => each.name === zone.name && each.seat === zone.seat);
  const count = zone.pieces?.length > 1 && !zone.in_order ? ` (${zone.pieces.length})` : "";
  const heading = element("h4", {}, drawName(zone.key, zone.name + count, view));
  if (!zone.pieces) {
    const className = classes("value", earlier && earlier.text !== zone.text && "new");
    return element("div", { className: "zone" }, heading, element("span", { className }, zone.text));
  }
  if (!zone.columns) {
    const isHand = /^hand/i.test(zone.name) && zone.seat === view.viewer;
    return element("div", { className: classes("zone", isHand && "hand"), "data-key": zone.key }, heading, drawPile(zone, earlier, view));
  }
  const squares = zone.pieces.map((piece, place) =>
    drawPiece(piece, { isNew: earlier?.pieces?.[place] && looks(earlier.pieces[place]) !== looks(piece) }, view));
  const board = element("div", { className: "board", style: { "--columns": zone.columns } }, squares);
  return element("div", { className: classes("zone", squares.length > zone.columns && "grid"), "data-key": zone.key }, heading, board);
}

function drawSeat(scene, number, view) {
  const seat = scene.seats[number], earlier = view.before?.seats[number];
  const gain = seat.score !== null && earlier && earlier.score !== null ? seat.score - earlier.score : 0;
  const notes = [view.names?.[number], seat.role === "hidden" ? "role hidden" : seat.role, seat.won && "wins"].filter(Boolean);
  const score = element("span", { className: classes("value", gain && "new") }, `Score ${seat.score ?? "?"}`, gain !== 0 && ` (${gain > 0 ? "+" : "−"}${Math.abs(gain)})`);
  const heading = element("h3", {}, drawName(seat.key, `Seat ${number + 1}`, view), element("small", {}, notes.join(" · ")),
    score, seat.team_score !== null && element("span", {}, `Team score ${seat.team_score}`));
  const className = classes("area seat", number === scene.to_move && "to-move", number === view.viewer && "own");
  return element("section", { className, style: { "--seat": SEAT_COLOURS[number] }, "data-key": seat.key }, heading, drawZones(scene, number, view));
}

const drawZones = (scene, seat, view) =>
  element("div", { className: "zones" }, scene.zones.filter((zone) => zone.seat === seat).map((zone) => drawZone(zone, view)));

export function drawTable(scene, view) {
  const shared = scene.zones.some((zone) => zone.seat === null) &&
    element("section", { className: "area shared", "aria-label": "The table" }, drawZones(scene, null, view));
  const seats = element("div", { className: "seats" }, scene.seats.map((_, number) => drawSeat(scene, number, view)));
  const table = element("div", { className: "tabletop" }, scene.ending && drawEnding(scene), shared, seats);
  const stage = element("div", { className: "stage" }, table);
  const closeUp = element("div", { className: "close-up", "aria-hidden": true });
  const showCloseUp = ({ target }) => {
    const card = target.closest(".tabletop .printed");
    closeUp.replaceChildren(card ? element("div", { className: "piece", style: { "--face": card.style.getPropertyValue("--face") } }, [...card.cloneNode(true).children]) : "");
  };
  stage.onpointerover = showCloseUp;
  stage.addEventListener("focusin", showCloseUp);
  stage.onpointerleave = (event) => event.pointerType === "mouse" && closeUp.replaceChildren();
  stage.append(closeUp);
  return stage;
}

// Squeezes a table until it needs no scrolling, and gives how far that was. Starting from there keeps a game steady.
export function fit(stage, from = 0) {
  const table = stage.firstChild;
  for (const [step, [leftOut, scale]] of [...SQUEEZES.entries()].slice(from)) {
    table.className = classes("tabletop", ...["terse", "tight", "tiny"].slice(0, leftOut));
    table.style.zoom = scale;
    if (stage.scrollHeight <= stage.clientHeight + 1 && stage.scrollWidth <= stage.clientWidth + 1) return step;
  }
  return SQUEEZES.length - 1;
}

function drawEnding(scene) {
  const winners = scene.seats.flatMap((seat, number) => (seat.won ? [number + 1] : []));
  const result = winners.length > 1 ? `Seats ${new Intl.ListFormat("en-GB").format(winners.map(String))} win` : winners.length ? `Seat ${winners[0]} wins` : "Nobody wins";
  const text = element("p", {}, `${result}. ${scene.tie} How it ended: ${scene.ending}.`);
  return element("div", { className: "tagged good ending" }, element("span", { className: "tag" }, "Game over"), text);
}

export function drawSituation(scene, goal, ...notes) {
  const round = scene.ending ? "Over" : scene.rounds > 0 || scene.has_rounds ? `Round ${scene.rounds + 1}` : "";
  return element("p", { className: "situation" }, element("b", {}, [round, ...notes].filter(Boolean).join(" · ")), element("small", {}, goal));
}

// The lines up to `end`, of which those from `since` are news.
export function drawStory(lines, since, end = lines.length) {
  const start = Math.max(0, Math.min(since, end - MOST_LINES));
  const items = lines.slice(start, end).map((line, place) => {
    const mover = /^(?:\d+\. )?Seat (\d+) /.exec(line);
    const className = classes(line.startsWith(" ") ? "detail" : !mover && "milestone", start + place >= since && "latest");
    return element("li", { className, style: { "--seat": SEAT_COLOURS[mover?.[1] - 1] ?? "transparent" } }, line.trim());
  });
  const story = element("ol", { className: "story", tabIndex: 0, "aria-label": "What has happened" }, start > 0 && element("li", {}, "…"), items);
  requestAnimationFrame(() => (story.scrollTop = (story.querySelector(".latest")?.offsetTop ?? story.scrollHeight) - 24));
  return story;
}
