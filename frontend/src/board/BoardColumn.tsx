import { Plus } from "lucide-react";
import { type DragEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Entity, Status } from "../api/types.gen";
import { useSubmit } from "../api/useSubmit";
import { StatusIcon } from "../entity/icons";
import { labelOf } from "../entity/kinds";
import type { Actions } from "../lib/keys";
import { IconButton } from "../ui/Button";
import { Form } from "../ui/Form";
import { focusList, List } from "../ui/List";
import { dragType } from "./Card";
import type { Column, Place } from "./moves";

type Adding = { shown: boolean; show: (shown: boolean) => void; add: (title: string) => Promise<unknown> };

type Props = {
  column: Column;
  active: boolean;
  ordered?: boolean;
  goTo?: { key: string };
  card: (task: Entity, target: Place | undefined) => ReactNode;
  actions: (task: Entity) => Actions;
  onDrop: (id: string, place: Place) => void;
  quickAdd?: Adding;
};

const taskOf = ({ task }: { task: Entity }) => task;

const cardHeight = 104;
const firstStatuses: Status[] = ["planning", "todo"];

export function BoardColumn({ column, active, ordered, goTo, card, actions, onDrop, quickAdd }: Props) {
  const { status, tasks, count, capped, loadMore } = column;
  const element = useRef<HTMLElement>(null);
  const [target, setTarget] = useState<Place>();
  const rows = useMemo(
    () => tasks.map((task) => ({ key: task.id, entityId: task.id, height: cardHeight, task })),
    [tasks],
  );

  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active]);

  function placeUnder({ currentTarget, clientY }: DragEvent): Place {
    if (!ordered) return {};
    const cards = [...currentTarget.querySelectorAll<HTMLElement>(".task-card")];
    const next = cards.find((other) => other.getBoundingClientRect().top + cardHeight / 2 > clientY);
    return next ? { before: next.dataset.id } : { after: cards.at(-1)?.dataset.id };
  }

  function offerDrop(event: DragEvent) {
    if (!event.dataTransfer.types.includes(dragType)) return;
    event.preventDefault();
    const place = placeUnder(event);
    if (!target || place.before !== target.before || place.after !== target.after) setTarget(place);
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    setTarget(undefined);
    onDrop(event.dataTransfer.getData(dragType), placeUnder(event));
  }

  return (
    <section
      ref={element}
      className={target ? "column targeted" : "column"}
      aria-label={labelOf(status)}
      onDragEnter={offerDrop}
      onDragOver={offerDrop}
      onDragLeave={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget as Node | null) || setTarget(undefined)
      }
      onDrop={drop}
    >
      <header className="inline">
        <h2 className="inline grow">
          <span aria-hidden>
            <StatusIcon status={status} />
          </span>
          {labelOf(status)}{" "}
          <span className="meta">
            {count.toLocaleString()}
            {capped && "+"}
          </span>
        </h2>
        {quickAdd && firstStatuses.includes(status) && (
          <IconButton
            icon={Plus}
            label={`Add to ${labelOf(status)}`}
            shortcut={status === "todo" ? "a" : undefined}
            onClick={() => quickAdd.show(true)}
          />
        )}
      </header>
      {quickAdd?.shown && <QuickAdd {...quickAdd} />}
      {rows.length > 0 && (
        <List
          label={`Tasks: ${labelOf(status)}`}
          rows={rows}
          active={active}
          goTo={goTo}
          actions={({ task }) => actions(task)}
          subject={taskOf}
          onNearEnd={loadMore}
        >
          {({ task }) => card(task, target)}
        </List>
      )}
    </section>
  );
}

/** Stays open for the next title, until it is left empty. */
function QuickAdd({ show, add }: Adding) {
  const [title, setTitle] = useState("");
  const { submit, error } = useSubmit();
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current?.focus(), []);

  const save = () =>
    submit(async () => {
      await add(title.trim());
      setTitle((typed) => (typed.startsWith(title) ? typed.slice(title.length) : typed));
    });
  return (
    <Form onSubmit={() => title.trim() && save()} error={error}>
      <input
        ref={input}
        className="field"
        aria-label="New ticket"
        placeholder="Title, then Enter"
        dir="auto"
        value={title}
        onChange={(event) => setTitle(event.target.value)}
        onBlur={() => title.trim() || show(false)}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.preventDefault();
          show(false);
          focusList();
        }}
      />
    </Form>
  );
}
