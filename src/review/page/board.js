// The board. A position maps squares such as "e4" to FEN letters. Every move was checked by the engine.

const byId = (id) => document.getElementById(id);

// Strings become text nodes, so nothing from a user's file is ever read as HTML.
function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter((child) => child !== null));
  return node;
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS(byId("board").namespaceURI, tag);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.textContent = text;
  return node;
}

const FILES = "abcdefgh";
const isWhite = (man) => man < "a";

function positionOf(fen) {
  const letters = [...fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count)).replaceAll("/", "")];
  const men = letters.map((man, index) => [FILES[index % 8] + (8 - (index >> 3)), man]);
  return Object.fromEntries(men.filter(([, man]) => man !== "."));
}

function after(before, uci) {
  const position = { ...before };
  const [from, to, promotion] = [uci.slice(0, 2), uci.slice(2, 4), uci[4]];
  const man = position[from];
  const own = (letter) => (isWhite(man) ? letter.toUpperCase() : letter);
  const files = FILES.indexOf(to[0]) - FILES.indexOf(from[0]);
  delete position[from];
  if (man === own("k") && (before[to] === own("r") || Math.abs(files) > 1)) {
    delete position[before[to] ? to : (files > 0 ? "h" : "a") + from[1]];
    position[(files > 0 ? "g" : "c") + from[1]] = man;
    position[(files > 0 ? "f" : "d") + from[1]] = own("r");
    return position;
  }
  if (man === own("p") && files && !before[to]) delete position[to[0] + from[1]];
  position[to] = promotion ? own(promotion) : man;
  return position;
}

function drawBoard(position, { isFlipped, lit = [], targets = [], arrow = null }) {
  const corner = (square) => {
    const [file, row] = [FILES.indexOf(square[0]), 8 - square[1]];
    return isFlipped ? { x: 700 - 100 * file, y: 700 - 100 * row } : { x: 100 * file, y: 100 * row };
  };
  const nodes = [];
  for (const square of [...FILES].flatMap((file) => [..."12345678"].map((rank) => file + rank))) {
    const { x, y } = corner(square);
    const [area, man] = [{ x, y, width: 100, height: 100 }, position[square]];
    const group = shape("g", { "data-square": square, "data-man": man ?? "" });
    group.append(shape("rect", { ...area, class: (x + y) % 200 ? "dark" : "light" }));
    if (lit.includes(square)) group.append(shape("rect", { ...area, class: "lit" }));
    if (x === 0) group.append(shape("text", { x: 4, y: y + 19 }, square[1]));
    if (y === 700) group.append(shape("text", { x: x + 86, y: 795 }, square[0]));
    if (man) group.append(shape("use", { x, y, href: `#${man.toLowerCase()}`, class: isWhite(man) ? "white" : "black" }));
    if (targets.includes(square)) group.append(shape("circle", { cx: x + 50, cy: y + 50, r: 14, class: "target" }));
    nodes.push(group);
  }
  if (arrow) {
    const [from, to] = squaresOf(arrow).map(corner);
    const share = 1 - 34 / Math.hypot(to.x - from.x, to.y - from.y);
    const path = `M${from.x + 50} ${from.y + 50}l${(to.x - from.x) * share} ${(to.y - from.y) * share}`;
    nodes.push(shape("path", { id: "arrow", d: path, "data-move": arrow }));
  }
  byId("board").replaceChildren(...nodes);
}

const squaresOf = (uci) => (uci ? [uci.slice(0, 2), uci.slice(2, 4)] : []);
