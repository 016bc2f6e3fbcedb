import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { bytesOf } from "./engine.js";
import { tell } from "./notices.js";

interface SourceProps {
  prompt: string;
  action: string;
  take: (text: Uint8Array, name: string) => void;
  children?: ComponentChildren;
}

/** Takes text that is pasted, or a file that is chosen or dropped anywhere on the page. */
export function Source({ prompt, action, take, children }: SourceProps): JSX.Element {
  const [text, setText] = useState("");
  const chooser = useRef<HTMLInputElement>(null);
  const attempt = (bytes: Promise<Uint8Array>, name: string) => void bytes.then(read => take(read, name)).catch(tell);
  const takeFiles = (files: FileList | null | undefined) => {
    tell(files && files.length > 1 ? "Give one file at a time." : "");
    if (files?.length === 1) attempt(bytesOf(files[0]!), files[0]!.name);
  };
  useEffect(() => {
    const drop = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") takeFiles(event.dataTransfer.files);
    };
    const leaving = new AbortController();
    for (const name of ["dragover", "drop"] as const) addEventListener(name, drop, { signal: leaving.signal });
    return () => leaving.abort();
  });
  const submit = (event: Event) => {
    event.preventDefault();
    tell("");
    attempt(Promise.resolve(new TextEncoder().encode(text)), "Pasted games");
  };
  const choose = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    takeFiles(currentTarget.files);
    currentTarget.value = "";
  };
  return (
    <form class="card form" onSubmit={submit}>
      <label>
        {prompt}
        <textarea rows={4} value={text} onInput={event => setText(event.currentTarget.value)} spellcheck={false} />
      </label>
      {children}
      <div class="row">
        <button class="primary">{action}</button>
        <button type="button" onClick={() => chooser.current?.click()}>
          Choose a file
        </button>
        <input ref={chooser} type="file" hidden onChange={choose} />
      </div>
    </form>
  );
}
