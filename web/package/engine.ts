import type { Port, Reply, Request } from "./port.js";
import type { GameReview, Review, Score } from "./review.js";

export interface SearchOptions {
  /** The usual start by default. */
  fen?: string;
  /** Those played since, in coordinates or in SAN. */
  moves?: string[];
  /** A value of `UCI_Variant`, such as "xiangqi". */
  variant?: string;
  /** With no limit and no signal, a search takes a second. Times are in milliseconds. */
  depth?: number;
  nodes?: number;
  movetime?: number;
  clock?: { remaining: number; increment?: number };
  /** Ends the search, which gives the best that it has found. */
  signal?: AbortSignal;
}

export interface Analysis {
  depth: number;
  nodes: number;
  /** The best first, each with the mover's score. There is none if no move is legal. */
  lines: { score: Score; moves: string[] }[];
}

export interface AnalyseOptions extends SearchOptions {
  lines?: number;
  onUpdate?: (analysis: Analysis) => void;
}

export interface ReviewOptions {
  /** Only this player's games, with totals. */
  player?: string;
  /** For the first look at each move: 50,000 by default. */
  nodes?: number;
  /** Gets the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

const INFO = /^info depth (\d+) .*multipv (\d+) score (cp|mate) (-?\d+).* nodes (\d+) .* pv (.*)/;

/** One engine in a worker of its own. Calls take their turns, and a failed one does not harm the next. */
export class Engine {
  readonly #port: Port;
  #turn: Promise<unknown> = Promise.resolve();
  #failure?: Error;
  #current?: { take(reply: Reply): void; reject(error: Error): void };

  constructor(port: Port) {
    this.#port = port;
    port.listen(
      reply => this.#current?.take(reply),
      error => this.#fail(error),
    );
    port.setBusy?.(false);
  }

  /** The best lines, at full strength. */
  async analyse(options: AnalyseOptions = {}): Promise<Analysis> {
    return (await this.#search(options, { UCI_AnalyseMode: true, MultiPV: options.lines ?? 1 })).analysis;
  }

  /** A move in coordinates, or null if none is legal. `elo` runs from 600 to 2800. */
  async bestMove(options: SearchOptions & { elo?: number } = {}): Promise<string | null> {
    const strength = options.elo === undefined ? {} : { UCI_Elo: options.elo };
    const settings = { UCI_AnalyseMode: false, MultiPV: 1, UCI_LimitStrength: options.elo !== undefined, ...strength };
    return (await this.#search(options, settings)).move;
  }

  /** The mistakes of each game, with their reasons. */
  async review(pgn: string | Uint8Array, { player, nodes, onProgress }: ReviewOptions = {}): Promise<Review> {
    const games: GameReview[] = [];
    const rest = await this.ask<Review>({ ask: "review", player, nodes }, pgn, news => {
      if ("game" in news) games.push(news.game as GameReview);
      if ("progress" in news) onProgress?.(news.progress as number);
    });
    return { ...rest, games };
  }

  /** Ends the worker. Calls that are not answered yet fail. */
  quit(): void {
    this.#fail(new Error("the engine has quit"));
  }

  /** @internal */
  ask<Answer>(request: object, pgn: string | Uint8Array, onNews: (news: object) => void = () => {}): Promise<Answer> {
    return this.#inTurn(() =>
      this.#exchange<Answer>({ request, pgn: typeof pgn === "string" ? new TextEncoder().encode(pgn) : pgn }, reply => {
        if (typeof reply === "string") return;
        if (reply.error !== undefined) throw new Error(reply.error);
        return "answer" in reply ? (reply.answer as Answer) : void onNews(reply);
      }),
    );
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    this.#port.close();
    this.#current?.reject(error);
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(task);
    this.#turn = result.catch(() => {});
    return result;
  }

  /** Sends a message, and shows `take` each reply until it returns something. */
  #exchange<Result>(message: Request, take: (reply: Reply) => Result | undefined): Promise<Result> {
    return new Promise<Result>((resolve, reject: (error: Error) => void) => {
      if (this.#failure) throw this.#failure;
      const settle = (reply: Reply) => {
        try {
          const result = take(reply);
          if (result !== undefined) resolve(result);
        } catch (error) {
          // A caller's own callback has failed in mid-answer, and the rest of that must not reach the next call.
          if (typeof reply === "string" || reply.error === undefined) this.#fail(error as Error);
          reject(error as Error);
        }
      };
      this.#current = { take: settle, reject };
      this.#port.setBusy?.(true);
      this.#port.post(message);
    }).finally(() => this.#port.setBusy?.(false));
  }

  /** Returns the engine's remarks on these commands. */
  #prepare(commands: string[]): Promise<string[]> {
    const remarks: string[] = [];
    const lines = [...commands, "isready"].map(command => command.replace(/\s+/g, " "));
    return this.#exchange(lines.join("\n"), reply => {
      if (typeof reply === "string" && reply.startsWith("info string ")) remarks.push(reply.slice(12));
      return reply === "readyok" ? remarks : undefined;
    });
  }

  #search(options: AnalyseOptions, settings: object): Promise<{ analysis: Analysis; move: string | null }> {
    const { fen, moves = [], variant = "chess", signal } = options;
    return this.#inTurn(async () => {
      const go = goCommand(options);
      const values = Object.entries({ UCI_Variant: variant, ...settings });
      const remarks = await this.#prepare(values.map(([name, value]) => `setoption name ${name} value ${value}`));
      const refusal = remarks.find(remark => !remark.startsWith("variant "));
      if (refusal) throw new Error(refusal);
      const position = `position ${fen === undefined ? "startpos" : `fen ${fen}`} moves ${moves.join(" ")}`;
      const [complaint] = await this.#prepare([position]);
      const stop = () => this.#port.post("stop");
      signal?.addEventListener("abort", stop);
      const { analysis, move } = await this.#go(signal?.aborted ? "go depth 1" : go, options.onUpdate);
      signal?.removeEventListener("abort", stop);
      if (!analysis) throw new Error(complaint);
      return { analysis, move };
    });
  }

  /** There is no analysis of a bad position. */
  #go(go: string, onUpdate?: (analysis: Analysis) => void): Promise<{ analysis?: Analysis; move: string | null }> {
    let analysis: Analysis | undefined;
    return this.#exchange(go, reply => {
      if (typeof reply !== "string") return;
      const [word, move = "0000"] = reply.split(" ");
      if (word === "bestmove") return { analysis, move: move === "0000" ? null : move };
      if (reply.includes(" score ")) analysis ??= { depth: 0, nodes: 0, lines: [] };
      const [, depth, rank, unit, value, nodes, pv] = INFO.exec(reply) ?? [];
      if (!analysis || pv === undefined) return;
      const lines = [...analysis.lines];
      lines[Number(rank) - 1] = {
        score: unit === "cp" ? { cp: Number(value) } : { mate: Number(value) },
        moves: pv.split(" "),
      };
      analysis = { depth: Number(depth), nodes: Number(nodes), lines };
      onUpdate?.(analysis);
    });
  }
}

function goCommand({ depth, nodes, movetime, clock, signal }: SearchOptions): string {
  const [time, increment] = [clock?.remaining, clock?.increment];
  const limits = { depth, nodes, movetime, wtime: time, btime: time, winc: increment, binc: increment };
  const words = Object.entries(limits).flatMap(([name, value]) => {
    if (value !== undefined && !Number.isFinite(value)) throw new Error(`${name} must be a number`);
    return value === undefined ? [] : [name, Math.round(value)];
  });
  return `go ${words.join(" ") || (signal ? "infinite" : "movetime 1000")}`;
}
