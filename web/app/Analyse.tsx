// The analysis board.

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Analysis } from "../package/engine.js";
import type { Color, Score } from "../package/review.js";
import { arrow, drawnShapes } from "../ui/Board.js";
import { keepPlace } from "../ui/hooks.js";
import { MoveLine, MoveTree } from "../ui/Moves.js";
import { Stage, Steps, TypedMove } from "../ui/Stage.js";
import { allOf, along, clockAt, extend, movesTo, type Node, other, pathTo, sideToMove, type Step } from "../ui/tree.js";
import { capital, forWhite, known, scoreText } from "../ui/words.js";
import { offerFile, OpenGame, useOpenGame } from "./document.js";
import { type Scacchia, START } from "./engine.js";
import { tell } from "./notices.js";
import { SavedGames } from "./Saved.js";
import { Source } from "./Source.js";

const LINES = 3;
const LONGEST_LINE = 10;
/** In milliseconds. A forgotten tab must not drain a battery. */
const LONGEST_SEARCH = 180_000;

export function Analyse({ scacchia, route }: { scacchia: Scacchia; route: string[] }): JSX.Element {
  const [open, setOpen] = useOpenGame(scacchia, route[0]);
  if (open) return <AnalysisBoard key={open.game} open={open} place={Number(route[1] ?? 0)} />;
  const take = (text: Uint8Array) => {
    const game = scacchia.read(text.every(byte => byte <= 32) ? START : text);
    if (game.has_more) tell("Only the first game is shown. Review takes many at once.");
    const fresh = new OpenGame(scacchia, game);
    fresh.save();
    setOpen(fresh);
  };
  return (
    <main class="sheet">
      <Source
        prompt="Paste a FEN or PGN, drop a file, or leave this empty for the start position"
        action="Analyse"
        take={take}
      />
      <SavedGames section="analyse" />
    </main>
  );
}

/** How much of the bar is White's. */
function chancesOf(score: Score): number {
  return "mate" in score ? (score.mate > 0 ? 100 : 0) : 50 + 50 * Math.tanh(score.cp / 500);
}

function useAnalysis({ scacchia, game }: OpenGame, at: Node, isOn: boolean): Analysis | null {
  const [latest, setLatest] = useState<{ at: Node; analysis: Analysis } | null>(null);
  useEffect(() => {
    if (!isOn) return;
    const leaving = new AbortController();
    const onUpdate = (analysis: Analysis) => leaving.signal.aborted || setLatest({ at, analysis });
    const search = { fen: game.fen, moves: movesTo(at), lines: LINES, movetime: LONGEST_SEARCH };
    scacchia.engine.analyse({ ...search, signal: leaving.signal, onUpdate }).catch(tell);
    return () => leaving.abort();
  }, [at, isOn]);
  return isOn && latest?.at === at ? latest.analysis : null;
}

function AnalysisBoard({ open, place }: { open: OpenGame; place: number }): JSX.Element {
  const { scacchia, game } = open;
  const { tags, fen, root } = game;
  const [at, go] = useState(() => allOf(root)[place] ?? root);
  const [orientation, setOrientation] = useState<Color>(sideToMove(root));
  const [isOn, setOn] = useState(true);
  const [edits, setEdits] = useState(0);
  const position = scacchia.position(fen, at);
  const analysis = useAnalysis(open, at, isOn && position.moves.length > 0);
  useLayoutEffect(() => keepPlace(null, `${open.address}/${allOf(root).indexOf(at)}`), [at, edits]);

  const commit = (shown: Node) => {
    open.save();
    setEdits(edits + 1);
    go(shown);
  };
  const onMove = (step: Step) => commit(extend(at, step));
  const follow = (end: Node) =>
    commit(
      pathTo(end)
        .slice(at.ply - root.ply)
        .map(node => node.step)
        .reduce(extend, at),
    );
  const fork = pathTo(at).findLast(node => node.parent!.children[0] !== node);
  const promote = () => {
    // Only a variation has places for comments before and after it.
    Object.assign(fork!, { comments: [...fork!.before, ...fork!.comments, ...fork!.after], before: [], after: [] });
    fork!.parent!.children = [fork!, ...fork!.parent!.children.filter(child => child !== fork)];
    commit(at);
  };
  const cut = () => {
    if (at.children.length > 0 && !confirm("Delete this move and all that follows it?")) return;
    at.parent!.children = at.parent!.children.filter(child => child !== at);
    commit(at.parent!);
  };
  const lines = (analysis?.lines ?? []).map(({ score, moves }) => ({
    score: forWhite(score, sideToMove(at)),
    nodes: along(at, scacchia.steps(fen, at, moves.slice(0, LONGEST_LINE))),
  }));
  const [bar] = useState<{ score?: Score }>({});
  bar.score = lines[0]?.score ?? bar.score;
  const { ending, opening, moves } = position;
  const player = (side: Color) => ({ name: known(tags[capital(side)]) ?? capital(side), seconds: clockAt(at, side) });
  const tree = useMemo(() => <MoveTree {...{ root, at, go }} />, [at, edits]);
  return (
    <Stage
      {...{ at, orientation, moves, onMove }}
      shapes={[
        ...lines.map(({ nodes }, rank) => arrow(nodes[0]!.step, rank === 0 ? "blue" : "paleGrey")),
        ...drawnShapes(at),
      ]}
      players={{ white: player("white"), black: player("black") }}
      evaluation={
        isOn && bar.score && moves.length > 0 ? { score: bar.score, chances: chancesOf(bar.score) } : undefined
      }
      note={
        <>
          <label class="switch">
            <input type="checkbox" checked={isOn} onChange={() => setOn(!isOn)} /> Engine{" "}
            <small>
              {[analysis && `depth ${analysis.depth}`, ending && `${ending.result} by ${ending.cause}`, opening]
                .filter(Boolean)
                .join(" · ")}
            </small>
          </label>
          {lines.map(({ score, nodes }, rank) => (
            <MoveLine key={rank} title={scoreText(score)} nodes={nodes} go={follow} />
          ))}
        </>
      }
      controls={
        <>
          <Steps at={at} go={go} flip={() => setOrientation(other(orientation))} />
          <TypedMove {...{ moves, onMove }} />
        </>
      }
    >
      {tree}
      <div class="row tools">
        <button disabled={!fork} onClick={promote}>
          Promote
        </button>
        <button disabled={at === root} onClick={cut}>
          Delete move
        </button>
        <button onClick={() => offerFile("analysis.pgn", scacchia.write(game))}>PGN</button>
        <input readOnly value={position.fen} aria-label="FEN" onFocus={event => event.currentTarget.select()} />
      </div>
    </Stage>
  );
}
