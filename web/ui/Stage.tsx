// The frame of every screen that has a board. Each part has a fixed place, so that nothing moves when a text changes.

import type { ComponentChildren, JSX } from "preact";
import type { Color, Score } from "../package/review.js";
import { Board, type BoardProps, endsOf } from "./Board.js";
import { useKeys } from "./hooks.js";
import { type Node, onward, other, pathTo, sideToMove, type Step } from "./tree.js";
import { clockText, scoreText } from "./words.js";

export interface Player {
  name: string;
  seconds?: number;
}

interface StageProps extends BoardProps {
  players: Record<Color, Player>;
  /** White's. */
  evaluation?: { chances: number; score: Score };
  note: ComponentChildren;
  graph?: ComponentChildren;
  controls: ComponentChildren;
  children?: ComponentChildren;
}

export function Stage({ players, evaluation, note, graph, controls, children, ...board }: StageProps): JSX.Element {
  const player = (side: Color) => {
    const { name, seconds } = players[side];
    return (
      <div class={`player ${side} ${sideToMove(board.at) === side ? "to-move" : ""}`}>
        <bdi>{name}</bdi>
        {seconds !== undefined && <time>{clockText(seconds)}</time>}
      </div>
    );
  };
  return (
    <main class="stage">
      <section class="table">
        {player(other(board.orientation))}
        <div
          class={`bar ${board.orientation}`}
          style={{ visibility: evaluation ? "visible" : "hidden" }}
          role="meter"
          aria-label="White's chances"
          aria-valuenow={Math.round(evaluation?.chances ?? 50)}
          title={evaluation && scoreText(evaluation.score)}
        >
          <div style={{ height: `${evaluation?.chances ?? 50}%` }} />
        </div>
        <Board {...board} />
        {player(board.orientation)}
      </section>
      <section class="panel">
        <div class="note">{note}</div>
        <div class="scroll">{children}</div>
        {graph}
        <div class="controls">{controls}</div>
      </section>
    </main>
  );
}

/** Buttons and keys that walk a tree. */
export function Steps({ at, go, flip }: { at: Node; go: (to: Node) => void; flip: () => void }): JSX.Element {
  const siblings = at.parent?.children ?? [];
  const sideways = (by: number) => () => go(siblings[siblings.indexOf(at) + by] ?? at);
  const actions = {
    Home: () => go(pathTo(at)[0]?.parent ?? at),
    ArrowLeft: () => go(at.parent ?? at),
    ArrowRight: () => go(at.children[0] ?? at),
    End: () => go(onward(at).at(-1)!),
    f: flip,
  };
  useKeys({ ...actions, ArrowUp: sideways(-1), ArrowDown: sideways(1) });
  const faces = ["«First move (Home)", "‹Back (←)", "›Forward (→)", "»Last move (End)", "⇅Flip the board (f)"];
  return (
    <>
      {Object.values(actions).map((action, index) => {
        const name = faces[index]!.slice(1);
        return (
          <button key={name} class="icon" aria-label={name} title={name} onClick={action}>
            {faces[index]![0]}
          </button>
        );
      })}
    </>
  );
}

/** Moves for those who have no pointer. */
export function TypedMove({ moves = [], onMove }: { moves?: Step[]; onMove: (step: Step) => void }): JSX.Element {
  const submit = (event: KeyboardEvent) => {
    if (event.key !== "Enter") return;
    const field = event.currentTarget as HTMLInputElement;
    const text = field.value;
    const plain = (move: string) => move.replaceAll("0", "O").replace(/[-x+#=!?\s]/g, "");
    const spellings = (step: Step) => [step[0], step[1], endsOf(step).join("") + step[1].slice(4)].map(plain);
    const exact = moves.filter(step => spellings(step).slice(0, 2).includes(plain(text)));
    const loose = moves.filter(step => spellings(step).some(way => way.toLowerCase() === plain(text).toLowerCase()));
    const [step, rival] = exact.length > 0 ? exact : loose;
    field.setCustomValidity(
      step && !rival ? "" : moves.length > 0 ? "That is not a legal move." : "It is not your move.",
    );
    if (!field.reportValidity() || !step) return;
    field.value = "";
    onMove(step);
  };
  return (
    <input
      class="typed"
      onInput={event => event.currentTarget.setCustomValidity("")}
      onKeyDown={submit}
      placeholder="Move"
      aria-label="Type a move"
      autocapitalize="off"
      autocomplete="off"
    />
  );
}
