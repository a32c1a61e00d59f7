import { GripHorizontal } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useEffect, useId, useRef, useState } from "react";
import { call, messageOf } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { changesAt, horizonOf, idsOf, isApproved } from "./horizon";
import { type Overview, type VersionView, versionName } from "./project";
import { VersionCard } from "./VersionCard";

type Props = { overview: Overview; parent: Entity; versions: VersionView[] };

/** One roadmap. Moving its horizon only proposes a change, which is stored once it is confirmed. */
export function Track({ overview, parent, versions }: Props) {
  const { project } = overview;
  const [wanted, setWanted] = useState<number>();
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const track = useRef<HTMLDivElement>(null);
  const line = useRef<HTMLDivElement>(null);
  const wordsId = useId();

  const { least, at } = horizonOf(versions);
  const within = (horizon: number) => Math.min(Math.max(horizon, least), versions.length);
  const horizon = within(wanted ?? at);
  const { approve, revoke } = changesAt(versions, horizon);
  const changed = wanted !== undefined && approve.length + revoke.length > 0;
  const onRoadmap = { id: project.id, component_id: parent.id };
  const last = versions[horizon - 1];
  const through = last && versionName(last.milestone);
  // Naming the versions approves only those that were shown, whatever has been added meanwhile.
  const move = { ...onRoadmap, approve, revoke };
  const outlook = useLive(
    "version.approve",
    { ...move, dry_run: true },
    { enabled: changed && !busy, keepPrevious: true },
  );

  useEffect(() => {
    if (wanted !== undefined) line.current?.scrollIntoView({ block: "nearest" });
  }, [wanted]);

  function propose(horizon: number | undefined) {
    setWanted(horizon);
    line.current?.focus();
  }
  // Nothing is approved before the words on what it costs are on screen.
  const informed = outlook.isSuccess && !outlook.isPlaceholderData;
  const confirm = () =>
    informed &&
    submit(async () => {
      const { message } = await call("version.approve", move);
      await refresh();
      propose(undefined);
      toast(message);
    });

  function drag({ currentTarget, pointerId, clientY }: PointerEvent) {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const boxes = [...(track.current?.querySelectorAll(".version") ?? [])].map((card) =>
      card.getBoundingClientRect(),
    );
    setWanted(boxes.filter(({ top, height }) => top + height / 2 < clientY).length);
  }

  function steer(event: KeyboardEvent) {
    const [up, down] = [horizon - 1, horizon + 1];
    const to = { ArrowUp: up, k: up, ArrowDown: down, j: down, Home: least, End: versions.length }[event.key];
    if (to !== undefined) setWanted(to);
    else if (changed && event.key === "Enter") confirm();
    else if (changed && event.key === "Escape") setWanted(undefined);
    else return;
    event.preventDefault();
  }

  function swap(index: number, other: number) {
    const [moved, passed] = [versions[index], versions[other]];
    // Crossing the horizon would leave a version above it that is not approved.
    if (Math.min(index, other) < least || !moved || !passed || isApproved(moved) !== isApproved(passed))
      return undefined;
    const ids = idsOf(versions);
    const order = ids.toSpliced(index, 1).toSpliced(other, 0, ...ids.slice(index, index + 1));
    return () => attempt(() => call("version.reorder", { ...onRoadmap, order }));
  }

  const standing =
    horizon > least ? `${changed ? "Approve" : "Approved"} through ${through}` : "Nothing open is approved";
  return (
    <section className="stack" aria-label={`Roadmap of ${parent.title}`}>
      {parent !== project && <h2 className="reason">{parent.title}</h2>}
      {/* The line is placed by `order`, because moving its element would cost it the focus and the pointer. */}
      <div ref={track} className="stack">
        <div
          ref={line}
          className={changed ? "horizon inline unsaved" : "horizon inline"}
          style={{ order: 2 * horizon }}
          role="slider"
          tabIndex={0}
          aria-label="Approval horizon"
          aria-orientation="vertical"
          aria-valuemin={least}
          aria-valuemax={versions.length}
          aria-valuenow={horizon}
          aria-valuetext={standing}
          aria-describedby={changed ? wordsId : undefined}
          title="Drag it, or use the arrow keys and Enter"
          onKeyDown={steer}
          onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
          onPointerMove={drag}
        >
          <GripHorizontal aria-hidden />
          {standing}
        </div>
        {versions.map((view, index) => (
          <VersionCard
            key={view.milestone.id}
            overview={overview}
            view={view}
            order={2 * index + 1}
            beyond={index >= horizon}
            onApprove={() => propose(index + 1)}
            onRevoke={() => propose(index)}
            onUp={swap(index, index - 1)}
            onDown={swap(index, index + 1)}
          />
        ))}
      </div>
      {changed && (
        <div className="card stack horizon-confirm">
          <p id={wordsId} className="reason" role="status">
            {outlook.data?.message}
          </p>
          {(error || outlook.error) && <Problem message={error || messageOf(outlook.error)} />}
          <div className="inline">
            <Button look="primary" title="Enter" disabled={busy || !informed} onClick={confirm}>
              {approve.length > 0 ? `Approve through ${through}` : "Revoke the approval"}
            </Button>
            <Button title="Esc" onClick={() => propose(undefined)}>
              Cancel
            </Button>
          </div>
        </div>
      )}
    </section>
  );
}
