import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Binds keys, except while text is typed. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const action = Object.hasOwn(latest.current, event.key) && latest.current[event.key];
      const field = (event.target as Element).closest("input, textarea, select");
      // An empty field has no use for the arrows.
      const isTyping = field && (event.key.length === 1 || !field.matches(".typed:placeholder-shown"));
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}

/** The parts of the address after `#`. */
export function useRoute(): string[] {
  const [, redraw] = useState({});
  useEffect(() => {
    const follow = () => redraw({});
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return location.hash.slice(1).split("/");
}

/** Keeps a place for Back and for a reload, without a new step in the history. */
export function keepPlace(state: object | null, hash = location.hash): void {
  try {
    history.replaceState(state, "", hash || undefined);
  } catch {
    // Safari refuses more than ten of these a second, and the next one makes up for it.
  }
}
