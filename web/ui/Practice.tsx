// Trying one's mistakes again.

import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Color, Mark } from "../package/review.js";
import { arrow, endsOf } from "./Board.js";
import { MoveLine } from "./Moves.js";
import type { PageGame, Try } from "./reviewed.js";
import { Stage, TypedMove } from "./Stage.js";
import { after, along, type Node, rootOf, sideToMove, type Step } from "./tree.js";
import { capital, counted, known, label, SIGNS } from "./words.js";

/** Between the moves of a refutation, in milliseconds. */
const PACE = 700;

export interface Exercise {
  names: Record<Color, string>;
  /** The game up to the mistake. */
  fen: string;
  steps: Step[];
  played: string;
  mark: Mark;
  best: Step[];
  tries: Try[];
}

/** An engine to play on against. */
export interface Sparring {
  moves(fen: string, at: Node): Step[];
  reply(fen: string, at: Node, signal: AbortSignal): Promise<Step | undefined>;
}

export interface Coach {
  sparring?: Sparring;
  /** Whether it was solved at the first try, without a hint. */
  onResult?: (exercise: Exercise, isClean: boolean) => void;
}

export function exercisesOf(game: PageGame, side: Color): Exercise[] {
  const names = { white: known(game.white.name) ?? "White", black: known(game.black.name) ?? "Black" };
  return game.moves.flatMap(({ color, san, mark, best, tries }, index) => {
    if (color !== side || !mark || !best || !tries) return [];
    const steps = game.tree[1].slice(0, index).map(ply => ply[0]);
    return [{ names, fen: game.fen, steps, played: san, mark, best: best.steps, tries }];
  });
}

export function Practice({
  exercises,
  close,
  ...coach
}: Coach & { exercises: Exercise[]; close: () => void }): JSX.Element {
  const [round, setRound] = useState({ exercises, number: 0 });
  const [results, setResults] = useState<boolean[]>([]);
  const exercise = round.exercises[results.length];
  if (exercise) {
    const title = `${results.length + 1} of ${round.exercises.length}`;
    const next = (isClean: boolean) => setResults([...results, isClean]);
    return <Attempt key={`${round.number} ${title}`} {...{ exercise, title, next, close }} {...coach} />;
  }
  const missed = round.exercises.filter((_, index) => !results[index]);
  const again = (chosen: Exercise[]) => () => {
    setRound({ exercises: chosen, number: round.number + 1 });
    setResults([]);
  };
  return (
    <main class="sheet">
      <h2 aria-live="polite">
        You found {results.length - missed.length} of {counted(results.length, "move")} at the first try.
      </h2>
      <div class="row">
        {missed.length > 0 && (
          <button class="primary" onClick={again(missed)}>
            Try the missed ones again
          </button>
        )}
        <button onClick={again(exercises)}>Try all again</button>
        <button onClick={close}>Done</button>
      </div>
    </main>
  );
}

interface AttemptProps extends Coach {
  exercise: Exercise;
  title: string;
  next: (isClean: boolean) => void;
  close: () => void;
}

function Attempt({ exercise, title, next, close, sparring, onResult }: AttemptProps): JSX.Element {
  const { fen, names, best, tries } = exercise;
  const start = useMemo(() => exercise.steps.reduce(after, rootOf(fen)), []);
  const side = sideToMove(start);
  const [at, setAt] = useState(start);
  const [answer, setAnswer] = useState<{ text: string; nodes: Node[]; mark: Mark | null } | null>(null);
  const [motion, setMotion] = useState<"still" | "refuting" | "sparring">("still");
  const [hints, setHints] = useState(0);
  const [isClean, setClean] = useState<boolean | null>(null);

  const settle = (result: boolean) => {
    if (isClean === null) onResult?.(exercise, result);
    setClean(isClean ?? result);
  };
  const go = (to: Node, how: typeof motion = "still") => {
    setAt(to);
    setMotion(how);
  };
  const show = (steps: Step[], words: string, mark: Mark | null) => {
    const nodes = along(start, steps);
    setAnswer({ text: `${label(nodes[0]!)}${words}`, nodes, mark });
    go(nodes[0]!, mark ? "refuting" : "still");
  };
  const onMove = (step: Step) => {
    if (at !== start) return go(after(at, step), "sparring");
    const { steps, mark, reason } = tries.find(attempt => attempt.steps[0]![1] === step[1])!;
    settle(!mark);
    if (mark) show(steps, `${SIGNS[mark]} ${reason}.`, mark);
    else if (step[1] === best[0]![1]) show(best, " is the best move.", null);
    else show(steps, ` is good too. The engine's choice was ${best[0]![0]}.`, null);
  };
  useEffect(() => {
    const leaving = new AbortController();
    if (motion === "refuting") setTimeout(() => leaving.signal.aborted || setAt(at.children[0] ?? at), PACE);
    const reply = motion === "sparring" && sideToMove(at) !== side ? sparring?.reply(fen, at, leaving.signal) : null;
    void reply?.then(step => step && !leaving.signal.aborted && setAt(after(at, step)));
    return () => leaving.abort();
  }, [at, motion]);

  const moves =
    at === start ? tries.map(attempt => attempt.steps[0]!) : sideToMove(at) === side ? sparring?.moves(fen, at) : [];
  const hint = [[], [{ orig: endsOf(best[0]!)[0], brush: "green" }], [arrow(best[0]!, "green")]][Math.min(hints, 2)];
  const restart = () => {
    setAnswer(null);
    go(start);
  };
  const askHint = () => {
    settle(false);
    setHints(hints + 1);
    restart();
  };
  const reveal = () => {
    settle(false);
    show(best, " was best.", null);
  };
  const question = `${capital(side)} played ${exercise.played}${SIGNS[exercise.mark]} here. Find a better move.`;
  return (
    <Stage
      {...{ at, moves, onMove }}
      orientation={side}
      shapes={at === start && !answer ? hint : []}
      players={{ white: { name: names.white }, black: { name: names.black } }}
      note={
        <>
          <h2>Mistake {title}</h2>
          <p role="status" class={answer ? (answer.mark ?? "good") : ""}>
            {answer?.text ?? question}
          </p>
        </>
      }
      controls={
        <>
          <button onClick={askHint}>Hint</button>
          <button onClick={reveal}>Solution</button>
          <button onClick={restart} disabled={at === start}>
            Again
          </button>
          <button class={answer && !answer.mark ? "primary" : ""} onClick={() => next(isClean ?? false)}>
            Next
          </button>
        </>
      }
    >
      <div class="row">
        <TypedMove {...{ moves, onMove }} />
        {sparring && (
          <button disabled={!answer} onClick={() => setMotion("sparring")}>
            Play on against the engine
          </button>
        )}
        <button onClick={close}>Stop</button>
      </div>
      {answer && <MoveLine title={answer.mark ? "Refutation" : "Line"} nodes={answer.nodes} at={at} go={go} />}
    </Stage>
  );
}
