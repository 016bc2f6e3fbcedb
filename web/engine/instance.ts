// The WebAssembly module, and the host that it imports. The other half is `src/web/mod.rs`.

/** A search lets messages in this often, in milliseconds. */
const SLICE = 12;
/** Room for the locals of a paused search, however deep it is. */
const PAUSE_BYTES = 1 << 20;
/** A function that returns `i8x16.popcnt(i8x16.splat(0))`. */
const SIMD_PROBE = "AGFzbQEAAAABBQFgAAF7AwIBAAoKAQgAQQD9D/1iCw==";

interface Exports {
  memory: WebAssembly.Memory;
  scacchia_reserve(length: number): number;
  scacchia_inbox(length: number): number;
  scacchia_hear(): void;
  scacchia_hang_up(): void;
  scacchia_obey(): number;
  scacchia_ask(): void;
  asyncify_start_unwind(saved: number): void;
  asyncify_stop_unwind(): void;
  asyncify_start_rewind(saved: number): void;
  asyncify_stop_rewind(): void;
}

export function checkSupport(): void {
  const probe = Uint8Array.from(atob(SIMD_PROBE), letter => letter.charCodeAt(0));
  if (typeof WebAssembly !== "object" || !WebAssembly.validate(probe)) {
    throw new Error("The engine needs WebAssembly with SIMD, as in Chrome 91, Firefox 89 or Safari 16.4.");
  }
}

export async function download(url: string | URL): Promise<WebAssembly.Module> {
  checkSupport();
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} could not be loaded: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Instance {
  /** Gets each line of UCI. */
  onLine: (line: string) => void = () => {};
  /** Gets the exit status, once `quit` or the end of the input has had its turn. */
  onExit: (status: number) => void = () => {};

  #exports!: Exports;
  #onText = (text: string) => text.split("\n").forEach(line => this.onLine(line));
  #state: "ready" | "running" | "unwinding" | "paused" | "waiting" | "rewinding" = "ready";
  #waits = false;
  #sliceEnd = 0;
  #saved = 0;
  readonly #later: (task: () => void) => void;

  /** `later` runs a task after the messages that have come. */
  private constructor(later: (task: () => void) => void) {
    this.#later = later;
  }

  static async of(module: WebAssembly.Module, later: (task: () => void) => void = setTimeout): Promise<Instance> {
    const self = new Instance(later);
    const decoder = new TextDecoder();
    const host = {
      now: () => performance.now(),
      random: () => Math.random(),
      pause: (waits: number) => self.#pause(waits !== 0),
      say: (start: number, length: number) => self.#onText(decoder.decode(self.#bytes(start, length))),
    };
    self.#exports = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
    return self;
  }

  /** Takes whole lines of UCI. */
  hear(text: string | Uint8Array): void {
    this.#deliver(typeof text === "string" ? new TextEncoder().encode(text) : text);
    this.#exports.scacchia_hear();
    this.#wake();
  }

  hangUp(): void {
    this.#exports.scacchia_hang_up();
    this.#wake();
  }

  /** Answers a request of `src/web/requests.rs`. What it says before its answer goes to `onNews`. */
  ask(request: object, pgn: Uint8Array = new Uint8Array(), onNews: (news: object) => void = () => {}): unknown {
    const outer = this.#onText;
    let last: { answer?: unknown; error?: string } = {};
    this.#onText = text => {
      last = JSON.parse(text) as object;
      if (!("answer" in last || "error" in last)) onNews(last);
    };
    try {
      this.#deliver(new TextEncoder().encode(JSON.stringify(request) + "\n"), pgn);
      this.#exports.scacchia_ask();
    } finally {
      this.#onText = outer;
    }
    if (last.error !== undefined) throw new Error(last.error);
    return last.answer;
  }

  #bytes(start: number, length: number): Uint8Array {
    return new Uint8Array(this.#exports.memory.buffer, start >>> 0, length);
  }

  #deliver(head: Uint8Array, rest: Uint8Array = new Uint8Array()): void {
    const length = head.length + rest.length;
    const inbox = this.#bytes(this.#exports.scacchia_inbox(length), length);
    inbox.set(head);
    inbox.set(rest, head.length);
  }

  #wake(): void {
    if (this.#state === "ready" || this.#state === "waiting") this.#run();
  }

  #run(): void {
    if (this.#state === "ready") {
      this.#state = "running";
    } else {
      this.#state = "rewinding";
      this.#exports.asyncify_start_rewind(this.#saved);
    }
    this.#sliceEnd = performance.now() + SLICE;
    this.#settle(this.#exports.scacchia_obey());
  }

  #settle(status: number): void {
    if (this.#state === "unwinding") {
      this.#exports.asyncify_stop_unwind();
      this.#state = this.#waits ? "waiting" : "paused";
      if (!this.#waits) this.#later(() => this.#run());
    } else {
      this.#state = "ready";
      if (status >= 0) this.onExit(status);
    }
  }

  /** Unwinds the stack out of `scacchia_obey`, and is called again when that has been rewound. */
  #pause(waits: boolean): void {
    if (this.#state === "rewinding") {
      this.#exports.asyncify_stop_rewind();
      this.#state = "running";
    } else if (this.#state === "running" && (waits || performance.now() >= this.#sliceEnd)) {
      this.#saved ||= this.#exports.scacchia_reserve(PAUSE_BYTES) >>> 0;
      new Uint32Array(this.#exports.memory.buffer, this.#saved, 2).set([this.#saved + 8, this.#saved + PAUSE_BYTES]);
      this.#waits = waits;
      this.#state = "unwinding";
      this.#exports.asyncify_start_unwind(this.#saved);
    }
  }
}
