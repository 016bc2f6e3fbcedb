// The graphs of winning chances and of time. Both are 1000 wide and 200 high, with a step for each ply.

function drawGraphs(moves, ply) {
  const x = (index) => (1000 * index) / Math.max(moves.length, 1);
  const lines = () => [
    shape("path", { class: "axis", d: "M0 100h1000" }),
    shape("path", { class: "cursor", d: `M${x(ply)} 0v200` }),
  ];

  const chances = [moves[0]?.best?.chances ?? 50];
  moves.forEach((move) => chances.push(move.played?.chances ?? chances.at(-1)));
  const point = (index) => `${x(index)} ${200 - 2 * chances[index]}`;
  const area = shape("path", { class: "white", d: `M0 200L${chances.map((_, index) => point(index)).join("L")}V200z` });
  const dot = (move, index) => (move.mark ? [shape("path", { class: `dot ${move.mark}`, d: `M${point(index + 1)}h0` })] : []);
  byId("chances").replaceChildren(area, ...lines(), ...moves.flatMap(dot));

  const longest = Math.max(0, ...moves.map((move) => move.seconds));
  const bar = (move, index) => {
    const height = (95 * move.seconds) / (longest || 1);
    const y = move.color === "white" ? 100 - height : 100;
    return shape("rect", { class: move.color, x: x(index + 0.2), y, width: x(1.2), height });
  };
  byId("time").hidden = moves.every((move) => move.seconds === null);
  byId("seconds").replaceChildren(...moves.map(bar), ...lines());
}

function plyUnder(event, plies) {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  return Math.round(((event.clientX - left) / width) * plies);
}
