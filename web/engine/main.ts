// `scacchia.js`: UCI in a Web Worker, in a worker thread of Node, or on standard input and output.

import type { Request } from "../package/port.js";
import { checkSupport, download, Instance } from "./instance.js";

type Load = (wasm?: string | WebAssembly.Module) => Promise<Instance>;

/** Returns what takes the messages. The first may say where the module is. */
function serve(load: Load, post: (message: unknown) => void, close: () => void, fail: (error: unknown) => void) {
  let loading: Promise<Instance> | undefined;
  const take = (engine: Instance, message: Request) => {
    if (typeof message === "string") return engine.hear(message);
    if ("wasm" in message) return;
    try {
      post({ answer: engine.ask(message.request, message.pgn, post) });
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      post({ error: (error as Error).message });
    }
  };
  return (message: Request) => {
    const wasm = typeof message === "object" && "wasm" in message ? message.wasm : undefined;
    loading ??= load(wasm).then(engine => Object.assign(engine, { onLine: post, onExit: close }));
    loading.then(engine => take(engine, message)).catch(fail);
  };
}

function serveBrowser(): void {
  // Timers are slowed down when they follow each other.
  const { port1, port2 } = new MessageChannel();
  const later = (task: () => void) => {
    port1.onmessage = task;
    port2.postMessage(null);
  };
  const load: Load = async (wasm = new URL("scacchia.wasm", location.href).href) =>
    Instance.of(typeof wasm === "string" ? await download(wasm) : wasm, later);
  const take = serve(load, postMessage.bind(self), close.bind(self), reportError.bind(self));
  addEventListener("message", event => take(event.data as Request));
}

async function serveNode(): Promise<void> {
  // Bundlers take no notice of this way to a module.
  const { readFileSync } = process.getBuiltinModule("node:fs");
  const { parentPort } = process.getBuiltinModule("node:worker_threads");
  const load: Load = async () => {
    checkSupport();
    return Instance.of(await WebAssembly.compile(readFileSync(`${__dirname}/scacchia.wasm`)), setImmediate);
  };
  if (parentPort) {
    const fail = (error: unknown) =>
      setImmediate(() => {
        throw error;
      });
    parentPort.on(
      "message",
      serve(load, parentPort.postMessage.bind(parentPort), () => process.exit(), fail),
    );
    return;
  }
  const engine = await load();
  engine.onLine = line => process.stdout.write(line + "\n");
  engine.onExit = status => process.stdout.write("", () => process.exit(status));
  process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));
  const commands = process.argv.slice(2);
  const lines =
    commands.length > 0 ? commands : process.getBuiltinModule("node:readline").createInterface(process.stdin);
  for await (const line of lines) engine.hear(line);
  engine.hangUp();
}

if (typeof process === "object" && "getBuiltinModule" in process) void serveNode();
else serveBrowser();
