// Beginning a review, and the ones that are stored.

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PageReview } from "../ui/reviewed.js";
import { ReviewView } from "../ui/ReviewView.js";
import { counted } from "../ui/words.js";
import { offerFile } from "./document.js";
import type { Scacchia } from "./engine.js";
import { tell } from "./notices.js";
import { noteResult } from "./Practise.js";
import { startReview, useJobs } from "./reviewing.js";
import { Entry } from "./Saved.js";
import { Source } from "./Source.js";
import { load, remove, useStored } from "./store.js";

/** Stored reviews open without the engine too. */
export function Reviews({ scacchia, route: [id, ...route] }: { scacchia?: Scacchia; route: string[] }): JSX.Element {
  return id ? <OneReview key={id} {...{ scacchia, id, route }} /> : <Shelf scacchia={scacchia} />;
}

async function loadReview(id: string): Promise<PageReview> {
  const [[summary], games] = await Promise.all([load("review", id), load("reviewed", `${id}/`)]);
  if (!summary) throw new Error("This browser has no such review.");
  return { ...summary, games: games.map(stored => stored.game) };
}

function OneReview({ scacchia, id, route }: { scacchia?: Scacchia; id: string; route: string[] }): JSX.Element | null {
  const job = useJobs().get(id);
  const [stored, setStored] = useState<PageReview | null>(null);
  useEffect(() => void (job ?? loadReview(id).then(setStored, tell)), []);
  if (job && job.progress !== null) {
    return (
      <main class="sheet">
        <div class="card form">
          <h1>
            Reviewing <bdi>{job.name}</bdi>
          </h1>
          <progress value={job.progress} aria-label="Progress" />
          <p role="status">{counted(job.review.games.length, "game")} done</p>
          <div class="row">
            <button onClick={() => job.cancel()}>Stop here</button>
          </div>
        </div>
      </main>
    );
  }
  const review = job?.review ?? stored;
  return (
    review && (
      <ReviewView review={review} base={`#review/${id}/`} route={route} sparring={scacchia} onResult={noteResult} />
    )
  );
}

function Shelf({ scacchia }: { scacchia?: Scacchia }): JSX.Element {
  const [player, setPlayer] = useState("");
  const jobs = useJobs();
  const stored = useStored("review") ?? [];
  // One that the store has refused can still be exported.
  const unsaved = [...jobs].filter(([id]) => !stored.some(review => review.id === id));
  const reviews = [
    ...stored,
    ...unsaved.map(([id, job]) => ({
      id,
      name: job.name,
      count: job.pgn.length,
      isWhole: job.progress === null,
      saved: Date.now(),
    })),
  ];
  const exportReview = async (id: string) => {
    const games = jobs.get(id)?.pgn ?? (await load("reviewed", `${id}/`)).map(game => game.pgn);
    offerFile("reviewed.pgn", games.join("\n"));
  };
  const deleteReview = (id: string) => {
    jobs.get(id)?.cancel();
    jobs.delete(id);
    void remove("reviewed", `${id}/`).then(() => remove("review", id));
  };
  return (
    <main class="sheet">
      {scacchia && (
        <Source
          prompt="Drop a PGN file here, or paste games"
          action="Review"
          take={(pgn, name) => startReview(scacchia, pgn, name, player.trim() || undefined)}
        >
          <label>
            Your name in them, to see what keeps going wrong (optional)
            <input name="player" value={player} onInput={event => setPlayer(event.currentTarget.value)} />
          </label>
        </Source>
      )}
      <ul class="list">
        {reviews.toReversed().map(({ id, name, count, isWhole, saved }) => (
          <Entry
            key={id}
            href={`#review/${id}/`}
            detail={counted(count, "game") + (isWhole ? "" : " so far")}
            saved={saved}
            onExport={() => void exportReview(id)}
            onDelete={() => deleteReview(id)}
          >
            <bdi>{name}</bdi>
          </Entry>
        ))}
      </ul>
    </main>
  );
}
