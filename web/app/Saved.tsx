// Lists of what is stored.

import type { ComponentChildren, JSX } from "preact";
import { Title } from "../ui/GameList.js";
import { offerFile } from "./document.js";
import { remove, useStored } from "./store.js";

interface EntryProps {
  href: string;
  detail: string;
  saved: number;
  onExport: () => void;
  onDelete: () => void;
  children: ComponentChildren;
}

export function Entry({ href, detail, saved, onExport, onDelete, children }: EntryProps): JSX.Element {
  return (
    <li>
      <a href={href}>
        <span>
          {children}
          <small>
            {detail} · {new Date(saved).toLocaleDateString()}
          </small>
        </span>
      </a>
      <button onClick={onExport}>PGN</button>
      <button onClick={() => confirm("Delete this for good?") && onDelete()}>Delete</button>
    </li>
  );
}

export function SavedGames({ section }: { section: "play" | "analyse" }): JSX.Element | null {
  const games = useStored("game")?.filter(game => Boolean(game.terms) === (section === "play")) ?? [];
  if (games.length === 0) return null;
  return (
    <>
      <div class="row spread">
        <h2>Saved in this browser</h2>
        <button onClick={() => offerFile("games.pgn", games.map(game => game.pgn).join("\n"))}>Export all</button>
      </div>
      <ul class="list">
        {games.toReversed().map(({ id, tags, pgn, saved }) => (
          <Entry
            key={id}
            href={`#${section}/${id}`}
            detail={tags.Result && tags.Result !== "*" ? tags.Result : "unfinished"}
            saved={saved}
            onExport={() => offerFile("game.pgn", pgn)}
            onDelete={() => void remove("game", id)}
          >
            <Title tags={tags} />
          </Entry>
        ))}
      </ul>
    </>
  );
}
