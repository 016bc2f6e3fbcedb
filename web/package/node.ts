import { Worker } from "node:worker_threads";
import { Engine } from "./engine.js";

export function createEngine(): Engine {
  // The caller's flags, such as --input-type, are not for this file.
  const worker = new Worker(new URL("./scacchia.js", import.meta.url), { execArgv: [] });
  return new Engine({
    post: message => worker.postMessage(message),
    listen: (onReply, onFailure) => void worker.on("message", onReply).on("error", onFailure),
    setBusy: isBusy => (isBusy ? worker.ref() : worker.unref()),
    close: () => void worker.terminate(),
  });
}
