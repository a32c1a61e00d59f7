import "./inbox.css";
import { CheckCheck, Search } from "lucide-react";
import { lazy, useEffect, useMemo, useRef } from "react";
import { useLive } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { workTypes } from "../../entity/kinds";
import { openEntity, useOpenId, useParam } from "../../lib/url";
import { useRunning } from "../../run/queries";
import { focusList, List } from "../../ui/List";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Pending } from "../../ui/states";
import { Screen } from "../Screen";
import { Away, pilesOf, useNews } from "./Away";
import { FirstSteps } from "./FirstSteps";
import { Glance } from "./Glance";
import { InboxRow } from "./InboxRow";
import { awayRows, type InboxItem, inboxRows, runningRows } from "./rows";

const Wizard = lazy(() => import("../welcome/Wizard"));

const mostShown = 500;

function useInboxRows(filter: string) {
  const decisions = useLive("entity.list", {
    type: "decision",
    status: "pending",
    brief: true,
    limit: mostShown,
  });
  const stuck = useLive("work.stuck", { limit: 100 });
  const rows = useMemo(
    () => decisions.data && stuck.data && inboxRows(decisions.data.items, stuck.data.items, filter),
    [decisions.data, stuck.data, filter],
  );
  return { rows, error: decisions.error ?? stuck.error, more: Boolean(decisions.data?.next_cursor) };
}

/** How many things need the owner. */
function useWaiting() {
  const { rows, more } = useInboxRows("");
  return more ? `${mostShown}+` : String(rows?.filter((row) => row.entityId).length ?? 0);
}

export function InboxCount() {
  const waiting = useWaiting();
  return waiting === "0" ? null : <span className="badge">{waiting}</span>;
}

export function InboxScreen() {
  return useParam("setup") ? <Wizard /> : <Inbox />;
}

const subjectOf = (row: InboxItem) => ("entity" in row ? row.entity : undefined);

function Inbox() {
  const filter = useParam("q");
  const needs = useInboxRows(filter);
  const waiting = useWaiting();
  const running = useRunning();
  const anything = useLive("entity.list", {
    types: [...workTypes, "note", "decision"],
    brief: true,
    limit: 1,
  });
  const { news } = useNews();
  const asked = useParam("away");
  const away = news ? asked : "";
  const rows = useMemo(() => {
    if (news && away)
      return awayRows(
        pilesOf(news).filter(({ name }) => away === "all" || away === name),
        filter,
      );
    return needs.rows && running.data && [...needs.rows, ...runningRows(running.data.items, filter)];
  }, [news, away, needs.rows, running.data, filter]);
  useOpenFirst(asked ? [] : needs.rows);

  function openNext(resolved: Entity) {
    const ids = needs.rows?.flatMap((row) => row.entityId ?? []) ?? [];
    const index = ids.indexOf(resolved.id);
    if (index < 0) return;
    openEntity(ids[index + 1] ?? ids[index - 1] ?? "", { replace: true });
    focusList();
  }

  return (
    <Screen
      title="Home"
      tools={rows?.length || filter ? <SearchBox label="Filter" /> : null}
      onResolved={openNext}
    >
      {!rows || !anything.data ? (
        <Pending error={needs.error ?? running.error ?? anything.error} />
      ) : anything.data.items.length === 0 ? (
        <FirstSteps />
      ) : (
        <>
          <Glance waiting={waiting} running={running.data?.items.length ?? 0} />
          <Away shown={away} />
          {rows.length > 0 ? (
            <List
              key={away}
              label={away ? "What you missed" : "What needs you"}
              rows={rows}
              subject={away ? undefined : subjectOf}
            >
              {(row) => <InboxRow row={row} />}
            </List>
          ) : filter || away ? (
            <Empty icon={Search} title="Nothing here matches" />
          ) : (
            <Empty icon={CheckCheck} title="Nothing needs you">
              <p>When an agent asks a question or work gets stuck, it shows up here.</p>
            </Empty>
          )}
        </>
      )}
    </Screen>
  );
}

/** On arrival, opens the first item if there is room to show it beside the list. */
function useOpenFirst(rows: InboxItem[] | undefined) {
  const openId = useOpenId();
  const arrived = useRef(false);
  useEffect(() => {
    if (!rows || arrived.current) return;
    arrived.current = true;
    const first = rows.find((row) => row.entityId)?.entityId;
    if (first && !openId && matchMedia("(width >= 1060px)").matches) openEntity(first, { replace: true });
  }, [rows, openId]);
}
