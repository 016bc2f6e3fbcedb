// Moves as text: a whole tree, or one line.

import { type ComponentChild, Fragment, type JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Mark } from "../package/review.js";
import { type Node, onward } from "./tree.js";
import { glyphs, numberOf, prose, SIGNS } from "./words.js";

interface Place {
  at?: Node;
  go: (to: Node) => void;
  marks?: Map<Node, Mark>;
}

function move(node: Node, isNumbered: boolean, { at, go, marks }: Place): JSX.Element {
  const mark = marks?.get(node);
  const own = glyphs(node.nags);
  return (
    <button class={`move ${mark ?? ""}`} aria-current={node === at} tabIndex={-1} onClick={() => go(node)}>
      {(isNumbered || node.ply % 2 === 1) && <small>{numberOf(node)} </small>}
      {node.step[0]}
      {own ? <b>{own}</b> : mark && SIGNS[mark]}
    </button>
  );
}

function comment(comments: string[]): ComponentChild {
  const text = prose(comments);
  return (
    text && (
      <span class="comment" dir="auto">
        {text}
      </span>
    )
  );
}

function line(first: Node, isMain: boolean, place: Place): ComponentChild[] {
  const parts = [comment(first.before)];
  let isNumbered = true;
  for (const node of onward(first)) {
    const remark = comment(node.comments);
    const others = node === first && !isMain ? [] : node.parent!.children.slice(1);
    const variations = others.map(sibling => <div class="variation">{line(sibling, false, place)}</div>);
    parts.push(move(node, isNumbered, place), remark, variations);
    isNumbered = Boolean(remark) || others.length > 0;
  }
  return [...parts, comment(first.after)];
}

export function MoveTree({ root, ...place }: Place & { root: Node }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const current =
      place.at === root ? element.current?.firstElementChild : element.current?.querySelector("[aria-current=true]");
    current?.scrollIntoView({ block: "nearest" });
  }, [place.at]);
  return (
    <div class="moves" ref={element}>
      {comment(root.comments)}
      {root.children[0] && line(root.children[0], true, place)}
    </div>
  );
}

/** Its title is a button too, so that the keyboard can enter the line. */
export function MoveLine({ title, nodes, ...place }: Place & { title: string; nodes: Node[] }): JSX.Element {
  return (
    <div class="line">
      <button class="title" onClick={() => nodes[0] && place.go(nodes[0])}>
        {title}
      </button>
      {nodes.map((node, index) => (
        <Fragment key={index}>{move(node, index === 0, place)}</Fragment>
      ))}
    </div>
  );
}
