/** What `scacchia.js` takes: lines of UCI, where its WebAssembly is, or a request that UCI has no words for. */
export type Request = string | { wasm: string | WebAssembly.Module } | { request: object; pgn?: Uint8Array };

/** What it gives: a line of UCI, news of a request, or the request's end. */
export type Reply = string | { answer?: unknown; error?: string; progress?: number };

/** A worker that runs `scacchia.js`. */
export interface Port {
  post(message: Request): void;
  listen(onReply: (reply: Reply) => void, onFailure: (error: Error) => void): void;
  /** Whether an answer is awaited, so that the process must stay. */
  setBusy?(isBusy: boolean): void;
  close(): void;
}

export function webPort(worker: Worker, wasm: string | WebAssembly.Module): Port {
  worker.postMessage({ wasm });
  return {
    post: message => worker.postMessage(message),
    listen(onReply, onFailure) {
      worker.onmessage = event => onReply(event.data as Reply);
      worker.onerror = event => {
        event.preventDefault();
        onFailure(new Error(event.message || "the engine could not be loaded"));
      };
    },
    close: () => worker.terminate(),
  };
}
