// biome-ignore-all lint/a11y/useSemanticElements: a table's rows cannot be positioned for virtual scrolling
// biome-ignore-all lint/a11y/useFocusableInteractive: focus stays on the grid, which names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the keys are bound for the whole list
import "./list.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ListChecks, SquareCheck } from "lucide-react";
import {
  type MouseEvent,
  type ReactNode,
  useCallback,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";
import { type Actions, type KeyBindings, useActions, useKeys } from "../lib/keys";
import { type Hold, stillRows } from "../lib/stillRows";
import { openEntity, replaceParamsSoon } from "../lib/url";
import { pointedAt, type Subject, useSelection, useSubject } from "./selection";
import { useCursor } from "./useCursor";
import { useScrollAnchor } from "./useScrollAnchor";

export type Row = {
  key: string;
  height: number;
  /** The entity the row opens. A row without one is a heading. */
  entityId?: string;
  /** For a tree: the depth from 1, and for a row with children whether they show. */
  level?: number;
  expanded?: boolean;
};

type Props<R extends Row> = {
  label: string;
  rows: R[];
  children: (row: R) => ReactNode;
  /** More keys for moving about, and the actions on the row at the cursor. */
  keys?: (row: R) => KeyBindings;
  actions?: (row: R) => Actions;
  /** Lets rows be selected and edited. It must not change between renders. */
  subject?: (row: R) => Subject | undefined;
  /** Of lists side by side, only the active one takes keys. */
  active?: boolean;
  tree?: boolean;
  onNearEnd?: () => void;
  /** Each new object brings the cursor and the focus to the row with its key. */
  goTo?: { key: string };
};

/** Brings the focus back to the screen's list, or to what a screen without one marks as its place. */
export const focusList = () =>
  document
    .querySelector<HTMLElement>(".list-rows[tabindex='0'], [data-place], .screen-main > .page")
    ?.focus();

export const focusPane = () =>
  document.querySelector<HTMLElement>(".pane-body")?.focus({ preventScroll: true });

const releaseEvent = "orghub:release-rows";

/** Lets rows move under the pointer, once the user's own click has changed them. */
export const releaseRows = () => window.dispatchEvent(new Event(releaseEvent));

/** A virtual list of entities that the keyboard walks and that stays still while it updates. */
export function List<R extends Row>({
  label,
  rows: fresh,
  children,
  keys,
  actions,
  subject,
  active = true,
  tree,
  onNearEnd,
  goTo,
}: Props<R>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [hold, setHold] = useState<Hold<R>>();
  const { rows, waiting } = useMemo(() => stillRows(fresh, hold), [fresh, hold]);
  const { cursor, index: cursorIndex, openId, setCursor } = useCursor(rows);
  const selection = useSelection(rows, subject);
  // What is open may not be in the list, and then edits are meant for it.
  const openElsewhere = openId !== "" && !rows.some((row) => row.entityId === openId);
  useSubject(pointedAt, active && !openElsewhere ? selection.subjects[cursorIndex] : undefined);

  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => rows[index]?.height ?? 0,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 8,
    scrollPaddingStart: 40,
    scrollPaddingEnd: 40,
  });
  const visible = virtualizer.getVirtualItems();
  useScrollAnchor(scroller, rows);

  // Whatever follows a key press is the user's own doing, and may move.
  useEffect(() => {
    const release = () => setHold(undefined);
    window.addEventListener("keydown", release);
    window.addEventListener(releaseEvent, release);
    return () => {
      window.removeEventListener("keydown", release);
      window.removeEventListener(releaseEvent, release);
    };
  }, []);

  // biome-ignore lint/correctness/useExhaustiveDependencies: an update that shifts the open row must not scroll
  useEffect(() => {
    if (openId && cursor?.entityId === openId) virtualizer.scrollToIndex(cursorIndex);
  }, [openId]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: once there, the cursor is the user's again
  useEffect(() => {
    if (goTo) moveTo(rows.findIndex((row) => row.key === goTo.key));
  }, [goTo]);

  const nearEnd = (visible.at(-1)?.index ?? 0) >= rows.length - 10;
  useEffect(() => {
    if (nearEnd) onNearEnd?.();
  }, [nearEnd, onNearEnd]);

  function beside(step: 1 | -1, from = cursorIndex) {
    let index = from + step;
    while (rows[index] && !rows[index]?.entityId) index += step;
    return rows[index] ? index : cursorIndex;
  }

  const go = (index: () => number) => () => {
    selection.endRange();
    moveTo(index());
  };

  const extend = (step: 1 | -1) => () => {
    selection.extend(cursorIndex, beside(step));
    moveTo(beside(step));
  };

  function click(event: MouseEvent, index: number) {
    const ticks = event.metaKey || event.ctrlKey || event.target instanceof HTMLInputElement;
    if (!selection.subjects[index] || !(ticks || event.shiftKey)) {
      selection.endRange();
      return open(rows[index]);
    }
    if (event.shiftKey) selection.extend(cursorIndex, index);
    else selection.toggle(index);
    moveTo(index);
  }

  function moveTo(index: number) {
    const row = rows[index];
    if (!row?.entityId) return;
    setCursor(row);
    virtualizer.scrollToIndex(index);
    scroller.current?.focus({ preventScroll: true });
    if (openId) replaceParamsSoon({ open: row.entityId });
  }

  function open(row: R | undefined) {
    if (!row?.entityId) return;
    setCursor(row);
    openEntity(row.entityId);
  }

  function enter() {
    if (cursor?.entityId === openId) focusPane();
    else open(cursor);
  }

  const [down, up] = [go(() => beside(1)), go(() => beside(-1))];
  const page = Math.max(Math.floor((scroller.current?.clientHeight ?? 0) / (cursor?.height ?? 1)) - 1, 1);
  useKeys(
    {
      ...{ j: down, k: up, ArrowDown: down, ArrowUp: up, Enter: enter },
      Home: go(() => beside(1, -1)),
      End: go(() => beside(-1, rows.length)),
      PageUp: go(() => beside(1, Math.max(cursorIndex - page, 0) - 1)),
      PageDown: go(() => beside(-1, Math.min(cursorIndex + page + 1, rows.length))),
      ...(subject && { "Shift+ArrowDown": extend(1), "Shift+ArrowUp": extend(-1) }),
      ...(cursor && keys?.(cursor)),
    },
    active,
  );
  useActions(
    "This screen",
    [
      ...((cursor && actions?.(cursor)) ?? []),
      subject && {
        label: "Select or deselect",
        key: "s",
        icon: SquareCheck,
        run: () => selection.toggle(cursorIndex),
      },
      subject && { label: "Select all", key: "Mod+a", icon: ListChecks, run: selection.all },
    ],
    { enabled: active },
  );

  const cursorIsVisible = visible.some((item) => item.index === cursorIndex);
  return (
    <div className={subject ? "list selectable" : "list"} onPointerLeave={() => setHold(undefined)}>
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles support them */}
      <div
        ref={scroller}
        className="list-rows"
        role={tree ? "treegrid" : "grid"}
        tabIndex={active ? 0 : -1}
        aria-label={label}
        aria-rowcount={rows.length}
        aria-activedescendant={cursorIsVisible ? `${id}-${cursorIndex}` : undefined}
      >
        <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
          {visible.map(({ index, start, size }) => {
            const row = rows[index] as R;
            const own = selection.subjects[index];
            const ticked = own !== undefined && selection.ticked.has(own.id);
            return (
              <div
                key={row.key}
                id={`${id}-${index}`}
                className={row.entityId ? "row" : "row heading"}
                style={{ top: start, height: size }}
                role="row"
                aria-rowindex={index + 1}
                aria-level={row.level}
                aria-expanded={row.expanded}
                aria-selected={row.entityId ? active && index === cursorIndex : undefined}
                onPointerMove={() => hold?.index !== index && setHold({ rows, index })}
                data-ticked={ticked || undefined}
                onClick={(event) => click(event, index)}
              >
                <div className="inline" role="gridcell">
                  {own && (
                    <input
                      className="tick"
                      type="checkbox"
                      tabIndex={-1}
                      aria-label="Select"
                      checked={ticked}
                      readOnly
                    />
                  )}
                  {children(row)}
                </div>
              </div>
            );
          })}
        </div>
      </div>
      {waiting > 0 && (
        <button type="button" className="list-waiting" onClick={() => setHold(undefined)}>
          Show {waiting} new
        </button>
      )}
    </div>
  );
}
