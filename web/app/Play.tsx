// A game against the engine.

import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Color } from "../package/review.js";
import { arrow } from "../ui/Board.js";
import { MoveTree } from "../ui/Moves.js";
import { Stage, Steps, TypedMove } from "../ui/Stage.js";
import { clockAt, extend, movesTo, type Node, onward, other, sideToMove, type Step } from "../ui/tree.js";
import { capital, label } from "../ui/words.js";
import { offerFile, OpenGame, useOpenGame } from "./document.js";
import type { Ending, Scacchia } from "./engine.js";
import { gameOn, NewGame } from "./NewGame.js";
import { tell } from "./notices.js";
import { startReview } from "./reviewing.js";
import { SavedGames } from "./Saved.js";
import type { Terms } from "./store.js";

/** In milliseconds: a reply that comes sooner is hard to follow. */
const LEAST_WAIT = 300;

export function Play({ scacchia, route }: { scacchia: Scacchia; route: string[] }): JSX.Element {
  const [open, setOpen] = useOpenGame(scacchia, route[0]);
  const begin = (terms: Terms) => setOpen(new OpenGame(scacchia, gameOn(terms), terms));
  if (open?.terms) return <Table key={open.game} open={open} terms={open.terms} begin={begin} />;
  return (
    <main class="sheet">
      <NewGame begin={begin} />
      <SavedGames section="play" />
    </main>
  );
}

function clockCommand(seconds: number): string {
  const tenths = Math.round(10 * seconds);
  const minutes = String(Math.floor(tenths / 600) % 60).padStart(2, "0");
  return `[%clk ${Math.floor(tenths / 36_000)}:${minutes}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}]`;
}

function Table({ open, terms, begin }: { open: OpenGame; terms: Terms; begin: (terms: Terms) => void }): JSX.Element {
  const { scacchia, game } = open;
  const { tags, fen, root } = game;
  const { side, elo, clock } = terms;
  const last = onward(root).at(-1)!;
  const [at, go] = useState(last);
  const [orientation, setOrientation] = useState(side);
  const [hint, setHint] = useState<{ at: Node; step: Step } | null>(null);
  const [, redraw] = useState({});
  const isOver = tags.Result !== "*";
  const turnBegan = useMemo(() => performance.now(), [last, isOver]);
  // The clocks start once each side has moved.
  const isTimed = clock !== null && !isOver && last.ply >= 2;
  const timeLeft = (of: Color) => {
    const spent = isTimed && of === sideToMove(last) ? (performance.now() - turnBegan) / 1000 : 0;
    return clock ? (clockAt(last, of) ?? clock.base) - spent : Infinity;
  };

  const commit = (shown: Node, ending: Ending | null) => {
    tags.Result = ending?.result ?? "*";
    if (ending) tags.Termination = ending.cause;
    else delete tags.Termination;
    open.save();
    go(shown);
    redraw({});
  };
  const onMove = (step: Step) => {
    const left = timeLeft(sideToMove(last));
    if (left <= 0) return commit(last, scacchia.position(fen, last).flag_fall);
    const next = extend(last, step);
    if (clock) next.comments = [clockCommand(left + (isTimed ? clock.increment : 0))];
    commit(next, scacchia.position(fen, next).ending);
  };
  useEffect(() => {
    if (isOver || sideToMove(last) === side) return;
    const leaving = new AbortController();
    const remaining = 1000 * timeLeft(other(side));
    const limit = clock ? { clock: { remaining, increment: 1000 * clock.increment } } : { movetime: 1000 };
    const { book_move } = scacchia.position(fen, last);
    const choice = book_move
      ? scacchia.steps(fen, last, [book_move])[0]
      : scacchia.reply(fen, last, leaving.signal, { ...limit, elo: elo ?? undefined });
    const wait = new Promise(resolve => setTimeout(resolve, Math.min(LEAST_WAIT, remaining / 100)));
    void Promise.all([choice, wait]).then(([step]) => step && !leaving.signal.aborted && onMove(step));
    return () => leaving.abort();
  }, [last, isOver]);
  useEffect(() => {
    const tick = () =>
      timeLeft(sideToMove(last)) > 0 ? redraw({}) : commit(last, scacchia.position(fen, last).flag_fall);
    const timer = isTimed ? setInterval(tick, 100) : undefined;
    return () => clearInterval(timer);
  }, [last, isTimed]);
  useEffect(() => void (root.children.length === 0 && open.save()), []);

  const isMine = !isOver && sideToMove(last) === side;
  const moves = isMine && at === last ? scacchia.moves(fen, last) : [];
  const beforeMyMove = sideToMove(last) === side ? last.parent?.parent : last.parent;
  const takeBack = () => {
    beforeMyMove!.children = [];
    commit(beforeMyMove!, null);
  };
  const askHint = async () => {
    const { lines } = await scacchia.engine.analyse({ fen, moves: movesTo(last), movetime: 500 });
    setHint({ at: last, step: scacchia.steps(fen, last, lines[0]!.moves)[0]! });
  };
  const resign = () =>
    confirm("Resign this game?") && commit(last, { result: side === "white" ? "0-1" : "1-0", cause: "resignation" });
  const review = () => startReview(scacchia, new TextEncoder().encode(scacchia.write(game)), "Your game", "You", true);
  const player = (of: Color) => ({
    name: of === side ? "You" : `Scacchia (${elo ?? "full strength"})`,
    seconds: clock ? timeLeft(of) : undefined,
  });
  const winner = { "1-0": "White wins", "0-1": "Black wins" }[tags.Result!] ?? "Drawn";
  const lastMove = last.parent ? `${capital(other(sideToMove(last)))} played ${label(last)}. ` : "";
  return (
    <Stage
      {...{ at, orientation, moves, onMove }}
      shapes={hint?.at === at ? [arrow(hint.step, "green")] : []}
      players={{ white: player("white"), black: player("black") }}
      note={
        <>
          <p role="status">
            {lastMove}
            <strong>
              {isOver ? `${winner} by ${tags.Termination}.` : isMine ? "Your move." : "Scacchia is thinking."}
            </strong>
            {hint?.at === last && ` Try ${hint.step[0]}.`}
          </p>
          <div class="row actions">
            {isOver ? (
              <button class="primary" onClick={review}>
                Review
              </button>
            ) : (
              <button disabled={!isMine} onClick={() => void askHint().catch(tell)}>
                Hint
              </button>
            )}
            <button disabled={!beforeMyMove} onClick={takeBack}>
              Take back
            </button>
            {isOver ? (
              <button onClick={() => begin({ ...terms, side: other(side) })}>Rematch</button>
            ) : (
              <button onClick={resign}>Resign</button>
            )}
            <button onClick={() => offerFile("game.pgn", scacchia.write(game))}>PGN</button>
          </div>
        </>
      }
      controls={
        <>
          <Steps at={at} go={go} flip={() => setOrientation(other(orientation))} />
          <TypedMove {...{ moves, onMove }} />
        </>
      }
    >
      <small>{scacchia.position(fen, last).opening}</small>
      <MoveTree {...{ root, at, go }} />
    </Stage>
  );
}
