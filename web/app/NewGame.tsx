import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Color } from "../package/review.js";
import { other, rootOf } from "../ui/tree.js";
import { capital } from "../ui/words.js";
import { type Game, START } from "./engine.js";
import type { Terms } from "./store.js";

/** The slider's last step, past the ratings that the engine takes. */
const FULL_STRENGTH = 2850;
/** Minutes, and seconds a move. */
const CLOCKS = ["1+0", "3+2", "5+0", "10+5", "15+10", "30+0"];

export function gameOn({ side, elo, clock }: Terms): Game {
  const today = new Date();
  const date = [today.getFullYear(), today.getMonth() + 1, today.getDate()].map(part => String(part).padStart(2, "0"));
  const tags = {
    Event: "Casual game",
    Date: date.join("."),
    Result: "*",
    [capital(side)]: "You",
    [capital(other(side))]: "Scacchia",
    ...(elo !== null && { [`${capital(other(side))}Elo`]: String(elo) }),
    ...(clock && { TimeControl: `${clock.base}+${clock.increment}` }),
  };
  return { tags, fen: START, root: rootOf(START) };
}

export function NewGame({ begin }: { begin: (terms: Terms) => void }): JSX.Element {
  const [elo, setElo] = useState(1500);
  const submit = (event: Event) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const [minutes, increment = 0] = (form.get("clock") as string).split("+").map(Number);
    const side = (form.get("side") || (Math.random() < 0.5 ? "white" : "black")) as Color;
    begin({ side, elo: elo === FULL_STRENGTH ? null : elo, clock: minutes ? { base: 60 * minutes, increment } : null });
  };
  return (
    <form class="card form" onSubmit={submit}>
      <h1>Play Scacchia</h1>
      <label>
        {elo === FULL_STRENGTH ? "Full strength" : `Rating ${elo}`}
        <input
          type="range"
          min={600}
          max={FULL_STRENGTH}
          step={50}
          value={elo}
          onInput={event => setElo(event.currentTarget.valueAsNumber)}
        />
      </label>
      <label>
        Your side
        <select name="side">
          <option value="white">White</option>
          <option value="black">Black</option>
          <option value="">Random</option>
        </select>
      </label>
      <label>
        Clock
        <select name="clock">
          <option value="">None</option>
          {CLOCKS.map(clock => (
            <option key={clock}>{clock}</option>
          ))}
        </select>
      </label>
      <div class="row">
        <button class="primary">Start</button>
      </div>
    </form>
  );
}
