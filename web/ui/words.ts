// How moves, scores and times are written.

import type { Color, Mark, Score } from "../package/review.js";
import type { Node } from "./tree.js";

export const SIGNS: Record<Mark, string> = { inaccuracy: "?!", mistake: "?", blunder: "??" };
const GLYPHS: Record<number, string> = {
  ...["", "!", "?", "!!", "??", "!?", "?!", " □"],
  ...{ 10: " =", 13: " ∞", 14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 146: " N" },
};

export function glyphs(nags: number[]): string {
  return nags.map(nag => GLYPHS[nag] ?? ` $${nag}`).join("");
}

export function capital(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export function counted(count: number, one: string, several = `${one}s`): string {
  return `${count} ${count === 1 ? one : several}`;
}

/** The number of the move that led to a position, as in `12.` or `12…`. */
export function numberOf(at: Node): string {
  return `${Math.ceil(at.ply / 2)}${at.ply % 2 === 1 ? "." : "…"}`;
}

export function label(at: Node): string {
  return `${numberOf(at)} ${at.step[0]}`;
}

/** A comment without the commands that programs put in it. */
export function prose(comments: string[]): string {
  return comments
    .join(" ")
    .replace(/\[%[^\][]*]/g, "")
    .trim();
}

export function scoreText(score: Score): string {
  if ("mate" in score) return score.mate === 0 ? "#" : `#${score.mate}`;
  return `${score.cp > 0 ? "+" : ""}${(score.cp / 100).toFixed(2)}`;
}

export function forWhite(score: Score, mover: Color): Score {
  if (mover === "white") return score;
  return "mate" in score ? { mate: -score.mate } : { cp: -score.cp };
}

export function clockText(seconds: number): string {
  const whole = Math.floor(Math.max(seconds, 0));
  const two = (part: number) => String(Math.floor(part) % 60).padStart(2, "0");
  return whole >= 3600
    ? `${Math.floor(whole / 3600)}:${two(whole / 60)}:${two(whole)}`
    : `${Math.floor(whole / 60)}:${two(whole)}`;
}

export function percent(value: number | null | undefined): string {
  return typeof value === "number" ? `${value.toFixed(1)}%` : "–";
}

/** A tag's value, unless it only says that it is unknown. */
export function known(value: string | undefined): string | undefined {
  return value && !/^[?.\s-]*$/.test(value) ? value : undefined;
}
