// The games of a review, and what keeps going wrong in them.

import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { PlayerTotals, Rates } from "../package/review.js";
import { keepPlace } from "./hooks.js";
import type { PageGame, PageReview } from "./reviewed.js";
import { counted, known, percent } from "./words.js";

interface Place {
  search: string;
  scroll: number;
}

/** By the list's address, for when a link leads back to it. */
const places = new Map<string, Place>();

/** A chapter's name, or the players. Each name is isolated, so that one from right to left stays in its place. */
export function Title({ tags }: { tags: Record<string, string> }): JSX.Element {
  const [white, black] = [known(tags.White), known(tags.Black)];
  const name = known(tags.ChapterName) ?? (white || black ? undefined : (known(tags.Event) ?? "Game"));
  return name ? (
    <bdi>{name}</bdi>
  ) : (
    <>
      <bdi>{white ?? "?"}</bdi> – <bdi>{black ?? "?"}</bdi>
    </>
  );
}

function outcome({ player, result }: PageGame): string {
  if (!player || result === "*") return result;
  return result === "1/2-1/2" ? "drawn" : (result === "1-0") === (player === "white") ? "won" : "lost";
}

function fold(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

export function GameList({ review, base }: { review: PageReview; base: string }): JSX.Element {
  const sheet = useRef<HTMLElement>(null);
  const [first] = useState(() => (history.state as Place | null) ?? places.get(base) ?? { search: "", scroll: 0 });
  const [search, setSearch] = useState(first.search);
  const remember = () => {
    const place = { search, scroll: sheet.current?.scrollTop ?? 0 };
    places.set(base, place);
    keepPlace(place);
  };
  useLayoutEffect(() => sheet.current?.scrollTo(0, first.scroll), []);
  useLayoutEffect(remember, [search]);
  const words = fold(search).split(/\s+/);
  const shown = review.games.filter(game => {
    const text = fold([`#${game.number}`, game.opening, outcome(game), ...Object.values(game.tags)].join(" "));
    return words.every(word => text.includes(word));
  });
  return (
    <main class="sheet" ref={sheet} onScrollEnd={remember} onClick={remember}>
      {review.players.map(player => (
        <Totals key={player.name} player={player} />
      ))}
      <input
        type="search"
        value={search}
        onInput={event => setSearch(event.currentTarget.value)}
        placeholder="Search names, openings, dates"
        aria-label="Search the games"
      />
      <ul class="list">
        {shown.map(game => (
          <li key={game.number}>
            <a href={`${base}${game.number}`}>
              <span class="number">{game.number}</span>
              <span>
                <Title tags={game.tags} />
                <small>
                  {[known(game.tags.Date), game.opening, game.moves.length === 0 && "no moves"]
                    .filter(Boolean)
                    .join(" · ")}
                </small>
              </span>
              <span class={`outcome ${outcome(game)}`}>
                {outcome(game)}
                <small>
                  {(game.player ? [game[game.player]] : [game.white, game.black])
                    .map(side => percent(side.accuracy))
                    .join(" / ")}
                </small>
              </span>
            </a>
          </li>
        ))}
      </ul>
      {shown.length === 0 && review.games.length > 0 && <p role="status">No game fits the search.</p>}
      {review.bad_games > 0 && (
        <section class="unread">
          <h2>{counted(review.bad_games, "game")} could not be read</h2>
          <ul>
            {review.unread.map((cause, index) => (
              <li key={index}>{cause}</li>
            ))}
          </ul>
        </section>
      )}
    </main>
  );
}

function Totals({ player }: { player: PlayerTotals }): JSX.Element {
  const themes = (counts: Record<string, number>) =>
    Object.entries(counts)
      .sort((one, another) => another[1] - one[1])
      .map(([name, count]) => `${name.replace(/[A-Z]/g, " $&").toLowerCase()} ${count}`);
  const rates = (all: Rates) =>
    Object.entries(all)
      .sort((one, another) => another[1].mistakes - one[1].mistakes)
      .slice(0, 5)
      .map(([name, { mistakes, moves }]) => `${name} ${mistakes} in ${counted(moves, "move")}`);
  const phases = (["opening", "middlegame", "ending"] as const).filter(phase => phase in player.accuracy_by_phase);
  const rows = {
    Accuracy: [
      percent(player.accuracy),
      ...phases.map(phase => `${phase} ${percent(player.accuracy_by_phase[phase])}`),
    ],
    "Tactics allowed": themes(player.themes),
    "Tactics missed": themes(player.missed_themes),
    "Mistakes by phase": rates(player.mistakes_by_phase),
    "Mistakes by opening": rates(player.mistakes_by_opening),
    "Mistakes by time left": rates(player.mistakes_by_time_left),
  };
  return (
    <section class="totals">
      <h2>
        <bdi>{player.name}</bdi>, {counted(player.games, "game")}
      </h2>
      <dl>
        {Object.entries(rows).map(
          ([name, items]) =>
            items.length > 0 && (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd>{items.join(", ")}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </section>
  );
}
