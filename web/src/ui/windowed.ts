import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";

const guessedHeight = 84;

/** Says which rows of a long list are in view, so that only those are drawn. */
export function useWindowed(scroller: RefObject<HTMLElement>, rows: { card: { id: number } }[]) {
  const [, setDrawn] = useState(0);
  const options = {
    count: rows.length,
    overscan: 4,
    initialRect: { width: 0, height: innerHeight },
    getItemKey: useCallback((index: number) => rows[index]?.card.id ?? -index, [rows]),
    estimateSize: () => guessedHeight,
    getScrollElement: () => scroller.current,
    onChange: () => setDrawn((times) => times + 1),
    scrollToFn: elementScroll,
    observeElementRect,
    observeElementOffset,
  };
  const [list] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  list.setOptions(options);
  useLayoutEffect(() => list._didMount(), [list]);
  useLayoutEffect(() => list._willUpdate());
  return list;
}
