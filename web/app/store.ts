// What the page keeps, in IndexedDB. Each game, review and exercise is a record of its own, so tabs do not undo each other.

import { type IDBPDatabase, openDB } from "idb";
import { useEffect, useState } from "preact/hooks";
import type { Color } from "../package/review.js";
import type { Exercise } from "../ui/Practice.js";
import type { PageGame, PageReview } from "../ui/reviewed.js";
import { tell } from "./notices.js";

const HEADER = { format: "scacchia-browser", version: 1 };
const TABLE = "records";

export interface Terms {
  side: Color;
  /** Null is full strength. */
  elo: number | null;
  /** In seconds. */
  clock: { base: number; increment: number } | null;
}

interface Records {
  /** One that was played has terms, and one that was analysed has none. */
  game: { pgn: string; tags: Record<string, string>; terms?: Terms };
  review: { name: string; count: number; isWhole: boolean } & Omit<PageReview, "games">;
  /** Its id is its review's, a slash, and its number. */
  reviewed: { pgn: string; game: PageGame };
  /** It is due from a day's start, in milliseconds. */
  card: { exercise: Exercise; due: number };
}

export type Kind = keyof Records;
export type Stored<K extends Kind> = Records[K] & { id: string; revision: number; saved: number };

const changes = new EventTarget();
const otherTabs = new BroadcastChannel(HEADER.format);
otherTabs.onmessage = () => changes.dispatchEvent(new Event("change"));
let opening: Promise<IDBPDatabase> | undefined;

async function database(): Promise<IDBPDatabase> {
  opening ??= openDB("scacchia", 1, { upgrade: fresh => void fresh.createObjectStore(TABLE) });
  return opening;
}

function announce(): void {
  otherTabs.postMessage(null);
  changes.dispatchEvent(new Event("change"));
}

function complain(error: unknown): undefined {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = isFull ? "The browser's storage is full" : "The browser refuses its storage";
  tell(`${cause}, so your work is not being kept. Export it as PGN before you leave.`);
}

function within(kind: Kind, prefix: string): IDBKeyRange {
  return IDBKeyRange.bound([kind, prefix], [kind, `${prefix}\uffff`]);
}

/** Such ids sort by their age. */
export function newId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 8).padEnd(6, "0");
}

/**
 * Returns the record's new revision. Given the revision that it was read at, it is "stale" and unchanged if another
 * tab has written it since.
 */
export async function save<K extends Kind>(
  kind: K,
  id: string,
  record: Records[K],
  revision?: number,
): Promise<number | "stale" | undefined> {
  try {
    const { store, done } = (await database()).transaction(TABLE, "readwrite");
    const write = async () => {
      const found = ((await store.get([kind, id])) as Stored<K> | undefined)?.revision;
      if (found !== undefined && revision !== undefined && found !== revision) return "stale";
      const next = (found ?? 0) + 1;
      await store.put({ ...record, ...HEADER, id, revision: next, saved: Date.now() }, [kind, id]);
      return next;
    };
    const [outcome] = await Promise.all([write(), done]);
    announce();
    return outcome;
  } catch (error) {
    return complain(error);
  }
}

/** The records whose ids begin so. */
export async function load<K extends Kind>(kind: K, prefix = ""): Promise<Stored<K>[]> {
  const read = database().then(
    opened => opened.getAll(TABLE, within(kind, prefix)) as Promise<(Stored<K> & typeof HEADER)[]>,
  );
  const all = (await read.catch(complain)) ?? [];
  const known = all.filter(record => record.format === HEADER.format && record.version <= HEADER.version);
  if (known.length < all.length)
    tell("A newer version of this page has saved something. Close its tabs and open it again.");
  return known;
}

export async function remove(kind: Kind, prefix: string): Promise<void> {
  await database()
    .then(opened => opened.delete(TABLE, within(kind, prefix)))
    .catch(complain);
  announce();
}

/** Follows the store, in this tab and in others. Null until it has been read. */
export function useStored<K extends Kind>(kind: K, prefix = ""): Stored<K>[] | null {
  const [records, setRecords] = useState<Stored<K>[] | null>(null);
  useEffect(() => {
    const refresh = () => void load(kind, prefix).then(setRecords);
    refresh();
    changes.addEventListener("change", refresh);
    return () => changes.removeEventListener("change", refresh);
  }, [kind, prefix]);
  return records;
}
