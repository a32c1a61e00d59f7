import { useState } from "react";
import { useOpenId } from "../lib/url";
import type { Row } from "./List";

/**
 * The row that keys act on. It sticks to its row through updates, jumps to an entity that gets
 * opened, and when its row goes takes whichever now stands in that place.
 */
export function useCursor<R extends Row>(rows: R[]) {
  const openId = useOpenId();
  const [last, setLast] = useState({ key: "", index: 0, openId: "" });

  let index = rows.findIndex((row) => row.key === last.key);
  if (openId && openId !== last.openId && rows[index]?.entityId !== openId) {
    const opened = rows.findIndex((row) => row.entityId === openId);
    if (opened >= 0) index = opened;
  }
  if (index < 0) index = rows.findIndex((row, at) => row.entityId && at >= last.index);
  if (index < 0) index = rows.findLastIndex((row) => row.entityId);

  const cursor = rows[index];
  // An entity can be opened just before its row arrives, so it counts as seen only once reached.
  const seenOpenId = !openId || cursor?.entityId === openId ? openId : last.openId;
  if (cursor && (cursor.key !== last.key || index !== last.index || seenOpenId !== last.openId)) {
    setLast({ key: cursor.key, index, openId: seenOpenId });
  }

  const setCursor = (row: R) => setLast({ key: row.key, index: rows.indexOf(row), openId });
  return { cursor, index, openId, setCursor };
}
