import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { PageVerdict } from "./reviewed.js";
import type { Node } from "./tree.js";
import { label, scoreText, SIGNS } from "./words.js";

/** A pointer this many pixels from a marked move means that move. */
const SNAP = 12;

interface GraphProps {
  /** The main line from its start, and the verdict on each of its moves. */
  nodes: Node[];
  verdicts: PageVerdict[];
  current: number;
  go: (to: Node) => void;
}

export function chancesAlong(verdicts: PageVerdict[]): number[] {
  const chances = [verdicts[0]?.best?.chances ?? 50];
  for (const verdict of verdicts) chances.push(verdict.played?.chances ?? chances.at(-1)!);
  return chances;
}

/** White's chances, the marks, and the time that each move took. */
export function Graph({ nodes, verdicts, current, go }: GraphProps): JSX.Element {
  const [hovered, setHovered] = useState<number | null>(null);
  const chances = chancesAlong(verdicts);
  const x = (index: number) => (100 * index) / verdicts.length;
  const marked = verdicts.flatMap((verdict, index) => (verdict.mark ? [index + 1] : []));
  const longest = Math.max(...verdicts.map(verdict => verdict.seconds ?? 0));
  const under = (event: MouseEvent) => {
    const { left, width } = (event.currentTarget as Element).getBoundingClientRect();
    const pixels = width / verdicts.length;
    const place = Math.min(Math.max((event.clientX - left) / pixels, 0), verdicts.length);
    const [nearest] = marked.toSorted((one, another) => Math.abs(one - place) - Math.abs(another - place));
    return nearest !== undefined && Math.abs(nearest - place) * pixels <= SNAP ? nearest : Math.round(place);
  };
  const tip = (index: number) => {
    const { mark, played, seconds } = verdicts[index - 1] ?? {};
    const parts = [
      label(nodes[index]!) + (mark ? SIGNS[mark] : ""),
      played && scoreText(played.score),
      typeof seconds === "number" && `${seconds} s`,
    ];
    return index === 0 ? "Start" : parts.filter(Boolean).join(" · ");
  };
  return (
    <div
      class="graph"
      onMouseMove={event => setHovered(under(event))}
      onMouseLeave={() => setHovered(null)}
      onClick={event => go(nodes[under(event)]!)}
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="White's chances, move by move">
        <polygon points={`0,100 ${chances.map((value, index) => `${x(index)},${100 - value}`).join(" ")} 100,100`} />
        {longest > 0 &&
          verdicts.map(({ seconds, color }, index) => {
            const height = (45 * (seconds ?? 0)) / longest;
            return (
              <rect
                key={index}
                class="seconds"
                x={x(index + 0.7)}
                width={x(0.6)}
                y={color === "white" ? 100 - height : 0}
                height={height}
              />
            );
          })}
        <line class="level" x1={0} x2={100} y1={50} y2={50} />
        <line class="current" x1={x(current)} x2={x(current)} y1={0} y2={100} />
      </svg>
      {marked.map(index => (
        <i
          key={index}
          class={verdicts[index - 1]!.mark!}
          style={{ left: `${x(index)}%`, top: `${100 - chances[index]!}%` }}
        />
      ))}
      {hovered !== null && (
        <span class="tip" style={{ left: `${x(hovered)}%`, translate: `-${x(hovered)}%` }}>
          {tip(hovered)}
        </span>
      )}
    </div>
  );
}
