// A whole review: its list, or the game that the address names.

import type { JSX } from "preact";
import { GameList, Title } from "./GameList.js";
import { GameView } from "./GameView.js";
import type { Coach } from "./Practice.js";
import type { PageReview } from "./reviewed.js";

/** Its addresses begin with `base`, and `route` is what follows: a game's number, and a position's. */
export function ReviewView({
  review,
  base,
  route,
  ...coach
}: Coach & { review: PageReview; base: string; route: string[] }): JSX.Element {
  const { games, players, bad_games } = review;
  const isAlone = games.length === 1 && players.length === 0 && bad_games === 0;
  const index = isAlone ? 0 : games.findIndex(game => String(game.number) === route[0]);
  const game = games[index];
  if (!game) return <GameList review={review} base={base} />;
  const neighbour = (by: number, name: string, face: string) => (
    <a href={games[index + by] && `${base}${games[index + by]!.number}`} aria-label={name} title={name}>
      {face}
    </a>
  );
  return (
    <>
      <nav class="heading" aria-label="Games">
        {!isAlone && <a href={base}>All games</a>}
        <h1>
          {!isAlone && `${game.number}. `}
          <Title tags={game.tags} />
        </h1>
        {!isAlone && neighbour(-1, "Previous game", "‹")}
        {!isAlone && neighbour(1, "Next game", "›")}
      </nav>
      <GameView
        key={game.number}
        game={game}
        address={`${base}${game.number}`}
        place={Number(route[1] ?? 0)}
        {...coach}
      />
    </>
  );
}
