// The JSON of `scacchia review --json`.

export type Color = "white" | "black";
export type Phase = "opening" | "middlegame" | "ending";
export type Mark = "inaccuracy" | "mistake" | "blunder";
/** Centipawns, or moves to mate. */
export type Score = { cp: number } | { mate: number };

export interface Continuation {
  /** For White, after the first move. */
  score: Score;
  /** White's, from 0 to 100. */
  chances: number;
  san: string[];
  uci: string[];
}

export interface Verdict {
  move_number: number;
  color: Color;
  san: string;
  phase: Phase;
  mark: Mark | null;
  /** Words that follow the move, such as "loses a knight". */
  reason: string | null;
  refutation: string | null;
  /** The tactics that the move allows, by Lichess's names. */
  themes: string[];
  missed_themes: string[];
  accuracy: number | null;
  loss: number | null;
  depth: number | null;
  played: Continuation | null;
  best: Continuation | null;
  seconds: number | null;
  clock: number | null;
  comment: string;
}

export interface Side {
  name: string;
  accuracy: number | null;
  average_loss: number | null;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
  accuracy_by_phase: Partial<Record<Phase, number>>;
}

export interface GameReview {
  number: number;
  tags: Record<string, string>;
  variant: string;
  fen: string;
  result: string;
  opening: string | null;
  /** The side of the player who was asked for. */
  player?: Color;
  white: Side;
  black: Side;
  moves: Verdict[];
}

export type Rates = Record<string, { mistakes: number; moves: number }>;

export interface PlayerTotals {
  name: string;
  games: number;
  accuracy: number | null;
  accuracy_by_phase: Partial<Record<Phase, number>>;
  themes: Record<string, number>;
  missed_themes: Record<string, number>;
  mistakes_by_phase: Rates;
  mistakes_by_opening: Rates;
  mistakes_by_time_left: Rates;
}

export interface Review<Game = GameReview> {
  games: Game[];
  players: PlayerTotals[];
  bad_games: number;
  /** Why each of those could not be reviewed. */
  unread: string[];
}
