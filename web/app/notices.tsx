// Messages that any part of the page can give.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

let current = "";
let redraw = () => {};

export function tell(cause: unknown): void {
  current = cause instanceof Error ? cause.message : String(cause);
  redraw();
}

export function Notice(): JSX.Element {
  const [, setState] = useState({});
  useLayoutEffect(() => void (redraw = () => setState({})), []);
  return (
    <div class="notice" role="alert" hidden={!current}>
      <span>{current}</span>
      <button onClick={() => tell("")}>Close</button>
    </div>
  );
}
