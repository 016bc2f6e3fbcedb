// Reviews that this tab has begun. Each runs in a worker of its own, and goes on while another screen is shown.

import { useEffect, useState } from "preact/hooks";
import type { PageGame, PageReview } from "../ui/reviewed.js";
import type { Scacchia } from "./engine.js";
import { tell } from "./notices.js";
import { newId, save } from "./store.js";

export interface Job {
  name: string;
  review: PageReview;
  /** Each game with its notes. */
  pgn: string[];
  /** From 0 to 1. Null once it has ended. */
  progress: number | null;
  cancel(): void;
}

const jobs = new Map<string, Job>();
const changes = new EventTarget();

export function useJobs(): Map<string, Job> {
  const [, redraw] = useState({});
  useEffect(() => {
    const follow = () => redraw({});
    changes.addEventListener("change", follow);
    return () => changes.removeEventListener("change", follow);
  }, []);
  return jobs;
}

/** Each game is saved as it is done. The player's totals are left out of the review of a single game from Play. */
export function startReview(
  scacchia: Scacchia,
  pgn: Uint8Array,
  name: string,
  player?: string,
  isSingle = false,
): void {
  const id = newId();
  const engine = scacchia.newEngine();
  const review: PageReview = { games: [], players: [], bad_games: 0, unread: [] };
  let isCancelled = false;
  const cancel = () => {
    isCancelled = true;
    engine.quit();
  };
  const job: Job = { name, review, pgn: [], progress: 0, cancel };
  const saveSummary = (isWhole: boolean) => {
    const { games, ...rest } = review;
    return save("review", id, { name, count: games.length, isWhole, ...rest });
  };
  const take = (news: { progress?: number; game?: PageGame; pgn?: string }) => {
    job.progress = news.progress ?? job.progress;
    if (news.game && news.pgn) {
      review.games.push(news.game);
      job.pgn.push(news.pgn);
      const key = `${id}/${String(news.game.number).padStart(7, "0")}`;
      void save("reviewed", key, { game: news.game, pgn: news.pgn });
      void saveSummary(false);
    }
    changes.dispatchEvent(new Event("change"));
  };
  const run = async () => {
    try {
      Object.assign(
        review,
        await engine.ask({ ask: "review", player, for_page: true }, pgn, take),
        isSingle && { players: [] },
      );
      job.progress = null;
      await saveSummary(true);
    } catch (error) {
      if (!isCancelled) tell(`${name}: ${(error as Error).message}`);
    }
    job.progress = null;
    cancel();
    if (review.games.length === 0) {
      jobs.delete(id);
      if (location.hash.includes(id)) location.replace("#review");
    }
    changes.dispatchEvent(new Event("change"));
  };
  jobs.set(id, job);
  location.hash = `#review/${id}/`;
  void run();
}
