// A game that is open on the board, and is saved at each change.

import { useEffect, useState } from "preact/hooks";
import { keepPlace } from "../ui/hooks.js";
import type { Game, Scacchia } from "./engine.js";
import { tell } from "./notices.js";
import { load, newId, save, type Terms } from "./store.js";

export class OpenGame {
  #saving = Promise.resolve();

  constructor(
    readonly scacchia: Scacchia,
    readonly game: Game,
    readonly terms?: Terms,
    public id = newId(),
    private revision = 0,
  ) {}

  get address(): string {
    return `#${this.terms ? "play" : "analyse"}/${this.id}`;
  }

  /** If another tab has changed the game too, both versions are kept. */
  save(): void {
    const store = async () => {
      const record = { pgn: this.scacchia.write(this.game), tags: { ...this.game.tags }, terms: this.terms };
      let outcome = await save("game", this.id, record, this.revision);
      if (outcome === "stale") {
        const shown = this.address;
        this.id = newId();
        keepPlace(null, location.hash.replace(shown, this.address));
        tell("Another tab has changed this game, so yours is kept as a copy.");
        outcome = await save("game", this.id, record);
      }
      if (typeof outcome === "number") this.revision = outcome;
    };
    this.#saving = this.#saving.then(store).catch(tell);
  }
}

/** The saved game with this id, and a way to open a new one in its place. Null while there is none. */
export function useOpenGame(scacchia: Scacchia, id: string | undefined): [OpenGame | null, (fresh: OpenGame) => void] {
  const [open, setOpen] = useState<OpenGame | null>(null);
  useEffect(() => {
    if (!id || id === open?.id) return;
    const show = async () => {
      const [stored] = await load("game", id);
      if (!stored) throw new Error("This browser has no such game.");
      setOpen(new OpenGame(scacchia, scacchia.read(stored.pgn), stored.terms, stored.id, stored.revision));
    };
    show().catch(tell);
  }, [id]);
  const begin = (fresh: OpenGame) => {
    setOpen(fresh);
    location.hash = fresh.address;
  };
  return [open?.id === id ? open : null, begin];
}

export function offerFile(name: string, pgn: string): void {
  const href = URL.createObjectURL(new Blob([pgn], { type: "application/x-chess-pgn" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
