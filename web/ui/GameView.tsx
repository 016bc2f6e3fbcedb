// One reviewed game.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Color, Side } from "../package/review.js";
import { arrow, drawnShapes } from "./Board.js";
import { chancesAlong, Graph } from "./Graph.js";
import { keepPlace, useKeys } from "./hooks.js";
import { MoveLine, MoveTree } from "./Moves.js";
import { type Coach, exercisesOf, Practice } from "./Practice.js";
import type { PageGame, PageVerdict } from "./reviewed.js";
import { Stage, Steps } from "./Stage.js";
import { allOf, along, clockAt, type Node, onward, other, pathTo, treeOf } from "./tree.js";
import { capital, counted, known, label, percent, scoreText, SIGNS } from "./words.js";

const SIDES = ["white", "black"] as const;

/** `address` is the game's, and `place` the number of a position in it. */
export function GameView({
  game,
  address,
  place,
  ...coach
}: Coach & { game: PageGame; address: string; place: number }): JSX.Element {
  const { root, main, all, marks } = useMemo(() => {
    const root = treeOf(game.fen, game.tree);
    const main = onward(root);
    const marks = new Map(game.moves.flatMap(({ mark }, index) => (mark ? [[main[index + 1]!, mark] as const] : [])));
    return { root, main, all: allOf(root), marks };
  }, []);
  const [at, go] = useState(all[place] ?? root);
  const [orientation, setOrientation] = useState<Color>(game.player ?? "white");
  const [practice, setPractice] = useState<Color | "asking" | null>(null);
  // In one of the engine's lines, the verdict stays that of the move which it is about.
  const [origins] = useState(() => new WeakMap<Node, Node>());
  const anchor = origins.get(at) ?? at;
  const index = main.indexOf(anchor);
  const verdict = game.moves[index - 1];
  const lines = useMemo(() => {
    const best =
      verdict?.best && verdict.best.uci[0] !== verdict.played?.uci[0] ? along(anchor.parent!, verdict.best.steps) : [];
    const refutation = along(anchor, verdict?.played?.steps?.slice(1) ?? []);
    for (const node of [...best, ...refutation]) origins.set(node, anchor);
    return { best, refutation };
  }, [anchor]);
  useLayoutEffect(() => keepPlace(null, `${address}/${all.indexOf(anchor)}`), [anchor]);
  useLayoutEffect(() => go(shown => (place === all.indexOf(anchor) ? shown : (all[place] ?? root))), [place]);

  const current = Math.max(main.indexOf(pathTo(anchor).findLast(node => main.includes(node)) ?? root), 0);
  const marked = main.filter(node => marks.has(node));
  const nextMark = () => go(marked.find(node => node.ply > main[current]!.ply) ?? marked[0] ?? at);
  useKeys({ n: nextMark, p: () => go(marked.findLast(node => node.ply < main[current]!.ply) ?? at) });

  const close = () => setPractice(null);
  if (practice === "asking") return <WhichSide game={game} choose={setPractice} />;
  if (practice) return <Practice exercises={exercisesOf(game, practice)} close={close} {...coach} />;

  const continuation = lines.best.includes(at) ? verdict?.best : index === 0 ? game.moves[0]?.best : verdict?.played;
  const player = (side: Color) => {
    const rating = known(game.tags[`${capital(side)}Elo`]);
    return {
      name: (known(game[side].name) ?? capital(side)) + (rating ? ` (${rating})` : ""),
      seconds: clockAt(anchor, side),
    };
  };
  const better = at === anchor && verdict?.mark && lines.best[0] ? [arrow(lines.best[0].step, "green")] : [];
  const hasExercises = game.moves.some(move => move.tries);
  return (
    <Stage
      {...{ at, orientation }}
      shapes={[...better, ...drawnShapes(at)]}
      players={{ white: player("white"), black: player("black") }}
      evaluation={
        continuation
          ? { ...continuation, chances: at === anchor ? chancesAlong(game.moves)[index]! : continuation.chances }
          : undefined
      }
      note={
        verdict ? (
          <>
            <Judgement verdict={verdict} at={anchor} />
            {lines.refutation.length > 0 && <MoveLine title="Refutation" nodes={lines.refutation} at={at} go={go} />}
            {lines.best.length > 0 && (
              <MoveLine title={`Best ${scoreText(verdict.best!.score)}`} nodes={lines.best} at={at} go={go} />
            )}
          </>
        ) : (
          <p role="status">{at === root ? opening(game) : `${label(at)}, in a variation`}</p>
        )
      }
      graph={game.moves.length > 0 && <Graph nodes={main} verdicts={game.moves} current={current} go={go} />}
      controls={
        <>
          <Steps at={at} go={go} flip={() => setOrientation(other(orientation))} />
          <button
            class="icon"
            aria-label="Next mistake (n)"
            title="Next mistake (n)"
            disabled={marked.length === 0}
            onClick={nextMark}
          >
            ?
          </button>
          <button class="primary" disabled={!hasExercises} onClick={() => setPractice(game.player ?? "asking")}>
            Retry
          </button>
        </>
      }
    >
      <MoveTree {...{ root, at, go, marks }} />
      {game.moves.length > 0 && <Figures game={game} />}
    </Stage>
  );
}

function opening(game: PageGame): string {
  if (game.moves.length === 0) return "This game has no moves.";
  return [game.opening, game.result === "*" ? "unfinished" : game.result].filter(Boolean).join(", ");
}

function Judgement({ verdict, at }: { verdict: PageVerdict; at: Node }): JSX.Element {
  const { mark, reason, played, best, seconds } = verdict;
  const words = mark
    ? `${SIGNS[mark]} ${capital(mark)}: ${reason}`
    : best && best.uci[0] === played?.uci[0]
      ? " is best"
      : "";
  return (
    <p role="status">
      <strong class={mark ?? ""}>{label(at) + words}</strong>{" "}
      <small>
        {[played && scoreText(played.score), seconds !== null && `${seconds} s`].filter(Boolean).join(" · ")}
      </small>
    </p>
  );
}

function WhichSide({ game, choose }: { game: PageGame; choose: (side: Color | null) => void }): JSX.Element {
  return (
    <main class="sheet">
      <h2>Which side is yours?</h2>
      <div class="row">
        {SIDES.map(side => {
          const count = exercisesOf(game, side).length;
          return (
            <button key={side} disabled={count === 0} onClick={() => choose(side)}>
              {capital(side)} <bdi>{known(game[side].name)}</bdi>: {counted(count, "mistake")}
            </button>
          );
        })}
        <button onClick={() => choose(null)}>Cancel</button>
      </div>
    </main>
  );
}

function Figures({ game }: { game: PageGame }): JSX.Element {
  const rows: [string, (side: Side) => string | number][] = [
    ["Accuracy", side => percent(side.accuracy)],
    ["Opening", side => percent(side.accuracy_by_phase.opening)],
    ["Middlegame", side => percent(side.accuracy_by_phase.middlegame)],
    ["Ending", side => percent(side.accuracy_by_phase.ending)],
    ["Average loss", side => side.average_loss ?? "–"],
    ["Inaccuracies", side => side.inaccuracies],
    ["Mistakes", side => side.mistakes],
    ["Blunders", side => side.blunders],
  ];
  return (
    <table class="figures">
      <tbody>
        <tr>
          <td />
          <th>White</th>
          <th>Black</th>
        </tr>
        {rows.map(([name, figure]) => (
          <tr key={name}>
            <th>{name}</th>
            <td>{figure(game.white)}</td>
            <td>{figure(game.black)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
