// Mistakes that were failed come back on another day.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Exercise, Practice } from "../ui/Practice.js";
import { after, rootOf } from "../ui/tree.js";
import { counted } from "../ui/words.js";
import type { Scacchia } from "./engine.js";
import { load, remove, save, useStored } from "./store.js";

/** A failed exercise is due tomorrow. It goes once it is solved on a day when it is due. */
export function noteResult(exercise: Exercise, isClean: boolean): void {
  const { board, ply } = exercise.steps.reduce(after, rootOf(exercise.fen));
  const id = `${board} ${ply % 2}`;
  if (isClean)
    void load("card", id).then(([card]) => (card && card.due <= Date.now() ? remove("card", id) : undefined));
  else void save("card", id, { exercise, due: new Date().setHours(24, 0, 0, 0) });
}

export function Practise({ scacchia }: { scacchia?: Scacchia }): JSX.Element | null {
  const cards = useStored("card");
  const [round, setRound] = useState<Exercise[] | null>(null);
  if (round)
    return <Practice exercises={round} close={() => setRound(null)} sparring={scacchia} onResult={noteResult} />;
  if (!cards) return null;
  const due = cards.filter(card => card.due <= Date.now()).map(card => card.exercise);
  return (
    <main class="sheet">
      <div class="card form">
        <h1>Your mistakes</h1>
        <p role="status">
          {counted(due.length, "position")} for today, and {cards.length - due.length} for tomorrow.
        </p>
        <p>
          Press Retry in a reviewed game. The moves that you miss there come back here the next day, until you find
          them.
        </p>
        <div class="row">
          <button class="primary" disabled={due.length === 0} onClick={() => setRound(due)}>
            Begin
          </button>
        </div>
      </div>
    </main>
  );
}
