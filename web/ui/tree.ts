// A game's tree of moves. It knows no rules: each move comes from Rust with what it changes on the board.

import type { Color } from "../package/review.js";

/** SAN, coordinates, and each square that changes with its new piece or a dot, as in `e2.e4P`. */
export type Step = [san: string, uci: string, changes: string];
type Ply = [step: Step, nags: number[], comments: string[], variations: Line[]];
/** Moves as PGN nests them. */
export type Line = [before: string[], plies: Ply[], after: string[]];

export interface Node {
  parent?: Node;
  /** The first goes on with the line. */
  children: Node[];
  step: Step;
  /** A letter or a dot for each square, from a8 to h1. */
  board: string;
  /** Even when White is to move. */
  ply: number;
  nags: number[];
  comments: string[];
  /** The comments before and after the variation that it begins. */
  before: string[];
  after: string[];
}

const NO_STEP: Step = ["", "", ""];

function node(board: string, ply: number, step: Step, parent?: Node): Node {
  return { parent, children: [], step, board, ply, nags: [], comments: [], before: [], after: [] };
}

export function rootOf(fen: string): Node {
  const [placement = "", side, , , , number] = fen.split(" ");
  const board = placement.replace(/\d/g, gap => ".".repeat(Number(gap))).replaceAll("/", "");
  return node(board, 2 * (Number(number ?? 1) - 1) + (side === "b" ? 1 : 0), NO_STEP);
}

export function changesOf(step: Step): [square: string, piece: string][] {
  return (step[2].match(/.../g) ?? []).map(change => [change.slice(0, 2), change.slice(2)]);
}

function indexOf(square: string): number {
  return 8 * (8 - Number(square[1])) + "abcdefgh".indexOf(square[0]!);
}

export function pieceOn(at: Node, square: string): string {
  return at.board[indexOf(square)]!;
}

export function placementOf(at: Node): string {
  return at.board.replace(/.{8}(?!$)/g, "$&/").replace(/\.+/g, gap => String(gap.length));
}

export function sideToMove(at: Node): Color {
  return at.ply % 2 === 0 ? "white" : "black";
}

export function other(side: Color): Color {
  return side === "white" ? "black" : "white";
}

/** The position after a move. Its parent does not know of it, so it is no part of the game. */
export function after(parent: Node, step: Step): Node {
  const board = [...parent.board];
  for (const [square, piece] of changesOf(step)) board[indexOf(square)] = piece;
  return node(board.join(""), parent.ply + 1, step, parent);
}

/** Such positions along a line. */
export function along(start: Node, steps: Step[]): Node[] {
  const nodes: Node[] = [];
  for (const step of steps) {
    const next = after(nodes.at(-1) ?? start, step);
    nodes.at(-1)?.children.push(next);
    nodes.push(next);
  }
  return nodes;
}

/** Adds a move to the game, unless it is there. */
export function extend(parent: Node, step: Step): Node {
  const known = parent.children.find(child => child.step[1] === step[1]);
  if (!known) parent.children.push(after(parent, step));
  return known ?? parent.children.at(-1)!;
}

export function treeOf(fen: string, line: Line): Node {
  const root = rootOf(fen);
  root.comments = [...line[0]];
  graft(root, [[], line[1], line[2]]);
  return root;
}

function graft(start: Node, [before, plies, last]: Line): void {
  if (plies.length === 0) start.comments.push(...before, ...last);
  let parent = start;
  for (const [step, nags, comments, variations] of plies) {
    const child = {
      ...after(parent, step),
      nags,
      comments: [...comments],
      ...(parent === start && { before, after: last }),
    };
    parent.children.push(child);
    for (const variation of variations) graft(variation[1].length > 0 ? parent : child, variation);
    parent = child;
  }
}

export function lineOf(root: Node): Line {
  const from = (first: Node, isMain: boolean): Line => {
    const ply = (at: Node): Ply => {
      const others = at === first && !isMain ? [] : at.parent!.children.slice(1);
      return [at.step, at.nags, at.comments, others.map(sibling => from(sibling, false))];
    };
    return [first.before, onward(first).map(ply), first.after];
  };
  const [before, plies, last] = root.children[0] ? from(root.children[0], true) : [[], [], []];
  return [[...root.comments, ...before], plies, last];
}

/** A position, and the rest of its line. */
export function onward(from: Node): Node[] {
  const nodes = [];
  for (let at: Node | undefined = from; at; at = at.children[0]) nodes.push(at);
  return nodes;
}

/** The moves that lead to a position. */
export function pathTo(end: Node): Node[] {
  const nodes = [];
  for (let at = end; at.parent; at = at.parent) nodes.push(at);
  return nodes.reverse();
}

export function movesTo(end: Node): string[] {
  return pathTo(end).map(at => at.step[1]);
}

/** Every position of a game, in a fixed order that begins with its main line. */
export function allOf(root: Node): Node[] {
  const nodes = onward(root);
  for (const at of nodes) for (const child of at.children.slice(1)) nodes.push(...onward(child));
  return nodes;
}

/** The argument of a command such as `[%clk 0:01:00]` in a move's comments. */
export function commandOf(at: Node, name: string): string | undefined {
  return new RegExp(`\\[%${name}\\s+([^\\]]*)]`).exec(at.comments.join(" "))?.[1];
}

/** The seconds that a side had at a position, by its last `[%clk]`. */
export function clockAt(at: Node, side: Color): number | undefined {
  const last = sideToMove(at) === side ? at.parent : at;
  const seconds = (last && commandOf(last, "clk"))?.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  return Number.isFinite(seconds) ? seconds : undefined;
}
