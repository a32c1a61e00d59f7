import type { Entity } from "../../api/types.gen";
import { isClosed } from "../../entity/kinds";
import type { RunView } from "../../run/runs";
import type { Row } from "../../ui/List";

export type TriageRow = Row &
  (
    | { kind: "heading"; title: string; count: number }
    | { kind: "failed"; view: RunView; decision?: Entity }
    | { kind: "decision" | "review"; entity: Entity; about: string }
  );

type Sources = { runs: RunView[]; decisions: Entity[]; reviews: Entity[]; removed: Entity[] };

/** What runs have left for the owner. A failure counts until its task runs again, closes or is set aside. */
export function triageRows({ runs, decisions, reviews, removed }: Sources): TriageRow[] {
  const latest = new Map(runs.toReversed().map((view) => [view.task.id, view]));
  const setAside = new Set(removed.map(({ id }) => id));
  const row = (id: string) => ({ key: id, entityId: id, height: 58 });

  const failed = [...latest.values()]
    .filter(({ run }) => run.status === "failed")
    .filter(({ task }) => !isClosed(task.status) && !task.archived && !setAside.has(task.id))
    .map((view) => {
      const decision = decisions.find(({ decision }) => decision?.key === view.run.id);
      return { ...row(view.run.id), kind: "failed" as const, view, decision };
    });
  const raised = decisions.flatMap((entity): TriageRow[] => {
    // Whether to try again is answered on the failed run's own row.
    if (failed.some(({ decision }) => decision === entity)) return [];
    const task = latest.get(entity.parent_id ?? "")?.task;
    const fromRun = task || entity.decision?.run_id || entity.author_kind === "hub";
    return fromRun
      ? [{ ...row(entity.id), kind: "decision", entity, about: entity.body || task?.title || "" }]
      : [];
  });
  const inReview = reviews.map((entity): TriageRow => {
    const about = latest.get(entity.id)?.run.run?.result ?? "Waits for your review";
    return { ...row(entity.id), kind: "review", entity, about };
  });

  const section = (title: string, rows: TriageRow[]): TriageRow[] =>
    rows.length > 0 ? [{ kind: "heading", key: title, height: 30, title, count: rows.length }, ...rows] : [];
  return [
    ...section("Failed runs", failed),
    ...section("Decisions", raised),
    ...section("In review", inReview),
  ];
}
