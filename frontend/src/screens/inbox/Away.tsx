import { useQuery } from "@tanstack/react-query";
import { Check, History } from "lucide-react";
import { useEffect } from "react";
import { Link } from "wouter";
import { call, type Output } from "../../api/client";
import { useActions } from "../../lib/keys";
import { formatDay, formatTimeOfDay } from "../../lib/time";
import { setParams } from "../../lib/url";
import { count } from "../../lib/words";
import { spentOf } from "../../run/usage";
import { Button, IconButton } from "../../ui/Button";
import { focusList } from "../../ui/List";
import { Problem } from "../../ui/states";
import { absence, dismissAbsence, markShown } from "./absence";

type News = Output<"change.away">;

const kinds = [
  { name: "failed", heading: "Runs that failed", word: "failed", tone: "bad" },
  { name: "shipped", heading: "Versions shipped", word: "shipped", tone: "good" },
  { name: "finished", heading: "Tasks finished", word: "finished", tone: "good" },
  { name: "decided", heading: "Decided", word: "decided", tone: "strong" },
  { name: "noted", heading: "New notes", word: "noted", tone: "strong" },
] as const;

export const pilesOf = (news: News) =>
  kinds
    .map((kind) => ({ ...kind, ...news[kind.name] }))
    .filter((pile) => pile.count > 0)
    .map((pile) => ({ ...pile, figure: `${pile.count.toLocaleString()}${pile.partial ? "+" : ""}` }));

/** What happened in the last absence. It does not follow the log. */
export function useNews() {
  const { since = 0, until = 0 } = absence.useValue() ?? {};
  const period = { since: new Date(since).toISOString(), until: new Date(until).toISOString() };
  const { data, error } = useQuery({
    queryKey: ["away", period],
    queryFn: ({ signal }) => call("change.away", period, signal),
    enabled: until > 0,
    gcTime: 0,
    refetchInterval: ({ state }) => state.status === "error" && 5000,
  });
  return { news: data, error, since: new Date(since) };
}

/** The digest. `shown` names the part of it that the list shows. */
export function Away({ shown }: { shown: string }) {
  const { news, error, since } = useNews();
  const piles = news ? pilesOf(news) : [];
  const any = piles.length > 0 || Boolean(news?.spend.runs || news?.finished.partial);
  useEffect(() => news && markShown(), [news]);

  const show = (away: string) => setParams({ away: away === shown ? "" : away, open: "" });
  function dismiss() {
    dismissAbsence();
    setParams({ away: "" });
    focusList();
  }
  useActions("This screen", [
    piles.length > 0 && {
      label: shown ? "Back to the inbox" : "Show what happened while you were away",
      key: "w",
      icon: History,
      run: () => show(shown || "all"),
    },
    any && { label: "Mark the digest as read", key: "m", icon: Check, run: dismiss },
  ]);

  if (error)
    return (
      <div className="away">
        <Problem message={error.message} />
      </div>
    );
  if (!news || !any) return null;
  const today = since.toDateString() === new Date().toDateString();
  return (
    <section className="away" aria-label="While you were away">
      <header className="inline">
        <h2 className="fixed">While you were away</h2>
        <span className="meta clip">
          since {!today && `${formatDay(since, Date.now())}, `}
          {formatTimeOfDay(since)}
          {news.finished.partial && " · too much to count in full"}
        </span>
        <span className="grow" />
        <IconButton icon={Check} label="Mark as read" shortcut="m" onClick={dismiss} />
      </header>
      <div className="inline wrap">
        {piles.map(({ name, word, tone, figure }) => (
          <Button key={name} aria-pressed={shown === name} onClick={() => show(name)}>
            <span className={tone}>{figure}</span> {word}
          </Button>
        ))}
        {news.spend.runs > 0 && (
          <Link className="button" href="/runs/?view=history">
            {news.partial_spend && "Over "}
            {spentOf(news.spend)} <span className="faint">in {count(news.spend.runs, "run")}</span>
          </Link>
        )}
        {news.finished.partial && (
          <Link className="link" href="/activity/">
            All activity
          </Link>
        )}
      </div>
    </section>
  );
}
