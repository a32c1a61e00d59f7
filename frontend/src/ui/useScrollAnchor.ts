import { type RefObject, useLayoutEffect, useRef } from "react";
import type { Row } from "./List";

/** Keeps a scrolled list showing the same rows when others come and go above them. */
export function useScrollAnchor(scroller: RefObject<HTMLElement | null>, rows: Row[]) {
  const previous = useRef(rows);
  useLayoutEffect(() => {
    const before = previous.current;
    previous.current = rows;
    const element = scroller.current;
    if (!element?.scrollTop || before === rows) return;

    let top = 0;
    const anchor = before.find((row) => {
      top += row.height;
      return top > element.scrollTop;
    });
    const index = rows.findIndex((row) => row.key === anchor?.key);
    if (index < 0) return;
    const shift = rows.slice(0, index + 1).reduce((sum, row) => sum + row.height, 0) - top;
    if (shift !== 0) element.scrollTop += shift;
  }, [scroller, rows]);
}
