import { Chessground } from "@lichess-org/chessground";
import type { Api } from "@lichess-org/chessground/api";
import type { DrawShape } from "@lichess-org/chessground/draw";
import type { Key } from "@lichess-org/chessground/types";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Color } from "../package/review.js";
import { changesOf, commandOf, type Node, pieceOn, placementOf, sideToMove, type Step } from "./tree.js";

export type { DrawShape };

export interface BoardProps {
  at: Node;
  orientation: Color;
  /** The moves that may be made. */
  moves?: Step[];
  onMove?: (step: Step) => void;
  shapes?: DrawShape[];
}

const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };
const BRUSHES: Record<string, string> = { G: "green", R: "red", B: "blue", Y: "yellow" };

/** Where a move begins and where its piece lands. Castling comes as king-takes-rook. */
export function endsOf(step: Step): [Key, Key] {
  const king = step[0].startsWith("O-O") ? changesOf(step).find(([, piece]) => /k/i.test(piece)) : undefined;
  return [step[1].slice(0, 2) as Key, (king?.[0] ?? step[1].slice(2, 4)) as Key];
}

export function arrow(step: Step, brush: string): DrawShape {
  const [orig, dest] = endsOf(step);
  return { orig, dest, brush };
}

/** The arrows and circles of a study. */
export function drawnShapes(at: Node): DrawShape[] {
  const marks = `${commandOf(at, "cal")},${commandOf(at, "csl")}`.matchAll(/([GRBY])([a-h][1-8])([a-h][1-8])?/g);
  return [...marks].map(([, color, orig, dest]) => ({ orig: orig as Key, dest: dest as Key, brush: BRUSHES[color!] }));
}

function between(moves: Step[], from: string, to: string): Step[] {
  const exact = moves.filter(step => step[1].startsWith(from + to));
  return exact.length > 0 ? exact : moves.filter(step => endsOf(step).join() === [from, to].join());
}

function destinations(moves: Step[]): Map<Key, Key[]> {
  const all = new Map<Key, Key[]>();
  for (const step of moves) {
    const [from, to] = endsOf(step);
    all.set(from, [...new Set([...(all.get(from) ?? []), to, step[1].slice(2, 4) as Key])]);
  }
  return all;
}

/** For those who cannot see it. */
function describe(at: Node): string {
  const squares = [..."87654321"].flatMap(rank => [..."abcdefgh"].map(file => file + rank));
  const army = (letters: RegExp) =>
    squares
      .filter(square => letters.test(pieceOn(at, square)))
      .map(square => pieceOn(at, square).toUpperCase() + square);
  return `White: ${army(/[A-Z]/).join(" ")}. Black: ${army(/[a-z]/).join(" ")}. ${sideToMove(at)} to move.`;
}

export function Board({ at, orientation, moves = [], onMove, shapes = [] }: BoardProps): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const api = useRef<Api | null>(null);
  const [promotions, setPromotions] = useState<Step[]>([]);
  const choose = useRef<(from: Key, to: Key) => void>(() => {});
  choose.current = (from, to) => {
    const fitting = between(moves, from, to);
    if (fitting.length === 1) onMove?.(fitting[0]!);
    // A new list also puts the piece back if the move changed nothing.
    setPromotions(fitting.length > 1 ? fitting : []);
  };

  useLayoutEffect(() => {
    const board = Chessground(element.current!, {
      autoCastle: false,
      animation: { enabled: !matchMedia("(prefers-reduced-motion: reduce)").matches, duration: 160 },
      premovable: { enabled: false },
      movable: { free: false, events: { after: (from, to) => choose.current(from, to) } },
    });
    api.current = board;
    return () => board.destroy();
  }, []);
  useLayoutEffect(() => setPromotions(shown => (shown.length > 0 ? [] : shown)), [at]);
  useLayoutEffect(() => {
    if (promotions.length > 0) return void element.current?.parentElement?.querySelector("button")?.focus();
    api.current?.cancelMove();
    api.current?.set({
      fen: placementOf(at),
      orientation,
      turnColor: sideToMove(at),
      check: /[+#]$/.test(at.step[0]),
      lastMove: at.step[2] ? endsOf(at.step) : undefined,
      movable: { color: moves.length > 0 ? sideToMove(at) : undefined, dests: destinations(moves) },
    });
  }, [at, orientation, moves.length, promotions]);
  useLayoutEffect(() => api.current?.setAutoShapes(shapes));

  return (
    <div class="board">
      <div ref={element} role="img" aria-label={describe(at)} />
      {promotions.length > 0 && (
        <div class="promotion" role="group" aria-label="Promote to" onClick={() => setPromotions([])}>
          {Object.entries(PROMOTIONS).map(([letter, name]) => (
            <button key={letter} onClick={() => onMove?.(promotions.find(step => step[1].endsWith(letter))!)}>
              {name}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
