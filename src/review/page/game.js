// One game: stepping through it and its lines, and retrying its mistakes.

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const numberOf = (move) => move.move_number + (move.color === "white" ? "." : "…");
const nameOf = (move) => `${numberOf(move)} ${move.san}${SIGNS[move.mark] ?? ""}`;
const percent = (accuracy) => (accuracy === null ? "–" : `${accuracy.toFixed(1)}%`);

function scoreOf({ cp, mate }) {
  if (mate !== undefined) return mate ? `#${mate}` : "mate";
  if (Math.abs(cp) > 15000) return cp > 0 ? "White wins" : "Black wins";
  return (cp > 0 ? "+" : "") + (cp / 100).toFixed(2);
}

function button(label, onclick, className = "", id = "") {
  return Object.assign(element("button", className, label), { onclick }, id && { id });
}

// `ply` counts the moves played. `detour` is a step of a line in place of the last one, and `retry` a try at it.
let view = null;

function openGame(game, ply) {
  const positions = [positionOf(game.fen)];
  game.moves.forEach(({ played }) => positions.push(played ? after(positions.at(-1), played.uci[0]) : positions.at(-1)));
  const isOwn = (index) => game.moves[index].tries && (!game.player || game.moves[index].color === game.player);
  const mistakes = [...game.moves.keys()].filter(isOwn).map((index) => index + 1);
  view = { game, positions, mistakes, isFlipped: game.player === "black" };
  document.title = byId("title").textContent = `${game.white.name} – ${game.black.name}, ${game.result}`;
  byId("occasion").textContent = occasionOf(game);
  byId("sides").replaceChildren(sideCard(game.white, "White"), sideCard(game.black, "Black"));
  byId("moves").replaceChildren(...game.moves.flatMap(moveCells));
  goTo(ply);
}

function occasionOf({ tags }) {
  return [tags.Event, tags.Date?.replaceAll(".??", ""), tags.Opening].filter((tag) => tag && tag[0] !== "?").join(" · ");
}

function sideCard(side, color) {
  const count = (mark, number, several) => element("p", number ? mark : "muted", `${number} ${number === 1 ? mark : several}`);
  return element("div", "card",
    element("h2", "", `${color}: ${side.name}`), element("b", "", percent(side.accuracy)),
    element("p", "muted", `accuracy; average loss ${side.average_loss ?? "–"}`),
    count("inaccuracy", side.inaccuracies, "inaccuracies"), count("mistake", side.mistakes, "mistakes"),
    count("blunder", side.blunders, "blunders"));
}

function moveCells(move, index) {
  const cell = button(move.san + (SIGNS[move.mark] ?? ""), () => goTo(index + 1), `move ${move.mark ?? ""}`);
  cell.append(element("small", "", move.played ? scoreOf(move.played.score) : ""));
  const number = element("span", "muted", `${move.move_number}.`);
  if (move.color === "white") return [number, cell];
  return index === 0 ? [number, element("span", ""), cell] : [cell];
}

function goTo(ply, more = {}) {
  Object.assign(view, { ply: Math.min(Math.max(ply, 0), view.game.moves.length), detour: null, retry: null }, more);
  draw();
}

function step(plies) {
  const { ply, detour } = view;
  if (!detour) return goTo(ply + plies);
  const length = Math.min(detour.length + plies, detour.line.uci.length);
  goTo(ply, length > 0 ? { detour: { ...detour, length } } : {});
}

function draw() {
  const { game, positions, ply, detour, retry, isFlipped } = view;
  const move = game.moves[ply - 1];
  if (retry) {
    const targets = move.tries.map(([uci]) => squaresOf(uci)).filter(([from]) => from === retry.from).map(([, to]) => to);
    const uci = retry.answer?.[2] ? retry.answer[0] : null;
    const position = uci ? after(positions[ply - 1], uci) : positions[ply - 1];
    drawBoard(position, { isFlipped, lit: [retry.from, ...squaresOf(uci)], targets });
  } else if (detour) {
    const line = detour.line.uci.slice(0, detour.length);
    drawBoard(line.reduce(after, positions[ply - 1]), { isFlipped, lit: squaresOf(line.at(-1)) });
  } else {
    drawBoard(positions[ply], { isFlipped, lit: squaresOf(move?.played?.uci[0]), arrow: move?.mark && move.best.uci[0] });
  }
  byId("verdict").replaceChildren(...(retry ? retryNotes(move) : verdictNotes(move)).filter(Boolean));
  drawGraphs(game.moves, ply);
  const list = byId("moves");
  list.querySelectorAll("button").forEach((cell, index) => cell.classList.toggle("current", index === ply - 1));
  list.scrollTop = (list.querySelector(".current")?.offsetTop ?? 0) - list.clientHeight / 2;
}

function verdictNotes(move) {
  const nextMistake = view.mistakes.find((ply) => ply >= view.ply) ?? view.mistakes[0];
  const retry = nextMistake && button("Retry my mistakes", () => startRetry(nextMistake), "", "retry");
  if (!move) return [element("p", "muted", "Step with the arrow keys, the buttons, or a tap on either half of the board."), retry];
  const facts = [move.played && scoreOf(move.played.score), move.seconds !== null && `${move.seconds} s`];
  const words = move.mark ? ` ${capitalised(move.mark)}${move.reason ? `: ${move.reason}` : ""}.` : "";
  const isBest = move.best?.uci[0] === move.played?.uci[0];
  const comment = move.comment.replace(/\[%[^[\]]*\]/g, "").trim();
  return [
    element("p", move.mark ?? "", element("b", "", nameOf(move)), words, " ", element("span", "muted", facts.filter(Boolean).join(" · "))),
    comment && element("p", "comment", comment),
    move.best && lineNote(isBest ? "Best move" : `Best, ${scoreOf(move.best.score)}`, move.best, "best"),
    move.mark && lineNote("As played", move.played, "played"),
    view.detour ? button("Back to the game", () => goTo(view.ply)) : retry,
  ];
}

function lineNote(label, line, className) {
  const cell = (san, index) => {
    const isCurrent = view.detour?.line === line && view.detour.length === index + 1;
    return button(san, () => goTo(view.ply, { detour: { line, length: index + 1 } }), isCurrent ? "move current" : "move");
  };
  return element("p", className, element("span", "muted", `${label}: `), ...line.san.map(cell));
}

function startRetry(ply) {
  goTo(ply, { retry: {}, isFlipped: view.game.moves[ply - 1].color === "black" });
}

function retryNotes(move) {
  const { mistakes, ply, retry: { answer, choices = [] } } = view;
  const place = mistakes.indexOf(ply) + 1;
  const [, san, isGood] = answer ?? [];
  const praise = san === move.best.san[0] ? `${san} is the best move.` : `${san} is good too. ${move.best.san[0]} was best.`;
  return [
    element("h2", "", `Mistake ${place} of ${mistakes.length}`),
    element("p", "", `${nameOf(move)} was played. Find a better move for ${capitalised(move.color)}.`),
    answer && element("p", isGood ? "answer good" : "answer blunder", isGood ? praise : `${san} is not good enough. Try again.`),
    ...choices.map((choice) => button(choice[1], () => goTo(ply, { retry: { answer: choice } }))),
    button("Show the line", () => goTo(ply, { detour: { line: move.best, length: 1 } })),
    place < mistakes.length && button("Next mistake", () => startRetry(mistakes[place]), "", "next-mistake"),
    button("Done", () => goTo(ply)),
  ];
}

// A first tap picks a man, and a second its square. A promotion then asks for the piece.
function tryAt(square) {
  const { game, ply, retry } = view;
  const { tries } = game.moves[ply - 1];
  const choices = tries.filter(([uci]) => uci.startsWith(retry.from + square));
  if (choices.length) return goTo(ply, { retry: choices.length > 1 ? { choices } : { answer: choices[0] } });
  goTo(ply, { retry: tries.some(([uci]) => uci.startsWith(square)) ? { from: square } : {} });
}

const actions = {
  first: () => goTo(0),
  previous: () => step(-1),
  next: () => step(1),
  last: () => goTo(Infinity),
  flip: () => goTo(view.ply, { ...view, isFlipped: !view.isFlipped }),
  leave: () => goTo(view.ply),
};
const KEYS = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last", f: "flip", F: "flip", Escape: "leave" };

document.querySelectorAll("nav button").forEach((control) => (control.onclick = actions[control.id]));
document.onkeydown = (event) => {
  if (!view || !KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
};
byId("board").onclick = (event) => {
  if (view.retry) return tryAt(event.target.closest("[data-square]")?.dataset.square);
  step(plyUnder(event, 1) ? 1 : -1);
};
byId("chances").onclick = byId("seconds").onclick = (event) => goTo(plyUnder(event, view.game.moves.length));
