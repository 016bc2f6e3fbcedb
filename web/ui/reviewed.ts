// A review with what `src/review/output/page.rs` adds for a page.

import type { Continuation, GameReview, Mark, Review, Verdict } from "../package/review.js";
import type { Line, Step } from "./tree.js";

/** A legal move where a mistake was made, and its refutation if it is bad too. */
export interface Try {
  steps: Step[];
  mark: Mark | null;
  reason: string | null;
}

export interface PageVerdict extends Verdict {
  played: (Continuation & { steps?: Step[] }) | null;
  best: (Continuation & { steps: Step[] }) | null;
  tries?: Try[];
}

export interface PageGame extends GameReview {
  moves: PageVerdict[];
  tree: Line;
}

export type PageReview = Review<PageGame>;
