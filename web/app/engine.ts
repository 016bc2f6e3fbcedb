// The page's use of the WebAssembly: the rules on this thread, and searches in workers.

import { download, Instance } from "../engine/instance.js";
import { Engine, type SearchOptions } from "../package/engine.js";
import { webPort } from "../package/port.js";
import type { Sparring } from "../ui/Practice.js";
import { type Line, lineOf, movesTo, type Node, type Step, treeOf } from "../ui/tree.js";
import { tell } from "./notices.js";

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/** As in `src/web/requests.rs`. A larger file is not even read. */
const MOST_BYTES = 8 << 20;

export interface Game {
  tags: Record<string, string>;
  fen: string;
  root: Node;
}

export interface Ending {
  result: string;
  cause: string;
}

interface Position {
  fen: string;
  moves: Step[];
  ending: Ending | null;
  /** If the mover's time ran out. */
  flag_fall: Ending;
  opening: string | null;
  book_move: string | null;
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is longer than ${MOST_BYTES >> 20} MiB.`);
  return new Uint8Array(await file.arrayBuffer());
}

export class Scacchia implements Sparring {
  readonly #module: WebAssembly.Module;
  readonly #rules: Instance;
  readonly #positions = new WeakMap<Node, Position>();
  #engine?: Engine;

  private constructor(module: WebAssembly.Module, rules: Instance) {
    this.#module = module;
    this.#rules = rules;
  }

  static async load(): Promise<Scacchia> {
    const module = await download("scacchia.wasm");
    return new Scacchia(module, await Instance.of(module));
  }

  /** The one that plays and analyses. */
  get engine(): Engine {
    return (this.#engine ??= this.newEngine());
  }

  newEngine(): Engine {
    return new Engine(webPort(new Worker("scacchia.js"), this.#module));
  }

  /** `fen` is that of the game's start. */
  position(fen: string, at: Node): Position {
    const known =
      this.#positions.get(at) ?? (this.#rules.ask({ ask: "position", fen, moves: movesTo(at) }) as Position);
    this.#positions.set(at, known);
    return known;
  }

  /** Moves in coordinates, from a position. */
  steps(fen: string, at: Node, moves: string[]): Step[] {
    return this.#rules.ask({ ask: "steps", fen: this.position(fen, at).fen, moves }) as Step[];
  }

  /** A FEN, or the first game of some PGN. */
  read(text: string | Uint8Array): Game & { has_more: boolean } {
    const bytes = typeof text === "string" ? new TextEncoder().encode(text) : text;
    const { tree, ...game } = this.#rules.ask({ ask: "read" }, bytes) as Game & { tree: Line; has_more: boolean };
    return { ...game, root: treeOf(game.fen, tree) };
  }

  write({ tags, fen, root }: Game): string {
    return this.#rules.ask({ ask: "write", tags, fen, tree: lineOf(root) }) as string;
  }

  /** There are none once the game is over. */
  moves(fen: string, at: Node): Step[] {
    const { moves, ending } = this.position(fen, at);
    return ending ? [] : moves;
  }

  async reply(
    fen: string,
    at: Node,
    signal: AbortSignal,
    how: SearchOptions & { elo?: number } = { movetime: 500 },
  ): Promise<Step | undefined> {
    if (this.position(fen, at).ending) return;
    const move = await this.engine.bestMove({ fen, moves: movesTo(at), signal, ...how }).catch(tell);
    return move ? this.steps(fen, at, [move])[0] : undefined;
  }
}
