import { Engine } from "./engine.js";
import { webPort } from "./port.js";

export type { AnalyseOptions, Analysis, Engine, ReviewOptions, SearchOptions } from "./engine.js";
export type * from "./review.js";

/** Starts an engine. If it cannot be loaded, its first call says why. */
export function createEngine(): Engine {
  // Bundlers know these two forms, and copy the files.
  const worker = new Worker(new URL("./scacchia.js", import.meta.url));
  return new Engine(webPort(worker, new URL("./scacchia.wasm", import.meta.url).href));
}
