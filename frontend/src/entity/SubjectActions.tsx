import {
  Archive,
  ArchiveRestore,
  CircleDot,
  CircleX,
  Flame,
  FolderInput,
  Pin,
  PinOff,
  User,
  X,
} from "lucide-react";
import { useState } from "react";
import { call, messageOf } from "../api/client";
import { useLive } from "../api/queries";
import { type Action, useActions } from "../lib/keys";
import { count, listed } from "../lib/words";
import { Button, IconButton } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { capsOf } from "../ui/Keys";
import { focusList } from "../ui/List";
import { Chooser, matching, Picker } from "../ui/Picker";
import { clearSelection, opened, pointedAt, type Subject, selection } from "../ui/selection";
import { attempt, toast } from "../ui/toast";
import { archive, pinning } from "./actions";
import { moveToStatus } from "./BlockDialog";
import { type Edit, editAll, nameSubjects, type Refused, reportRefused, type Telling } from "./edits";
import { PriorityIcon, StatusIcon } from "./icons";
import { isArchivable, isWork, labelOf, mayHold, priorities, workStatuses, workTypes } from "./kinds";
import { isCurrentNote } from "./notes";
import { pickEntity } from "./PickDialog";

/** Offers the edits of the selected rows, or else of the row at the cursor, or else of what is open. */
export function SubjectActions() {
  const selected = Object.values(selection.useValue()).flat();
  const [pointed, open] = [pointedAt.useValue(), opened.useValue()];
  const many = selected.length > 0;
  const actions = actionsOn(many ? selected : [pointed ?? open ?? []].flat());
  useActions(many ? "Selected items" : "This item", actions, { weak: true });
  const clear = () => {
    clearSelection();
    focusList();
  };
  useActions("Selected items", [{ label: "Clear the selection", key: "Escape", icon: X, run: clear }], {
    enabled: many,
  });
  if (!many) return null;
  return (
    <fieldset className="bulk-bar inline" aria-label="Selected items">
      <span className="strong grow clip" role="status">
        {selected.length.toLocaleString()} selected
      </span>
      {actions.map(
        ({ label, short, key, icon, run }) =>
          short && (
            <Button
              key={label}
              icon={icon}
              aria-label={short}
              title={key ? `${label} (${capsOf(key).join("+")})` : label}
              onClick={run}
            >
              <span className="if-roomy">{short}</span>
            </Button>
          ),
      )}
      <IconButton icon={X} label="Clear the selection" shortcut="Esc" onClick={clear} />
    </fieldset>
  );
}

/** `short` names its button in the bar. */
type SubjectAction = Action & { short?: string };
type Apply = (edit: Edit, tell: Telling) => void;

function actionsOn(subjects: Subject[]): SubjectAction[] {
  /** Splits off those that an action cannot be for. */
  function among(fits: (subject: Subject) => unknown, reason: string) {
    const some = subjects.filter(fits);
    const leftOut = subjects.filter((subject) => !fits(subject)).map((subject) => ({ subject, reason }));
    const apply: Apply = (edit, tell) => attempt(() => editAll(some, edit, tell, leftOut));
    return { some, leftOut, apply, any: some.length > 0 };
  }
  const work = among(({ type, archived }) => isWork(type) && !archived, "Only work has this field.");
  const notes = among(isCurrentNote, "Only a note in force can be pinned.");
  const live = among(
    (subject) => isArchivable(subject) && !subject.archived,
    "It cannot be archived. A pending decision is declined instead.",
  );
  const gone = among((subject) => isArchivable(subject) && subject.archived, "It is not archived.");
  const pending = among(({ status }) => status === "pending", "Only a pending decision can be declined.");
  const pinned = !notes.some.every((note) => note.pinned);

  const actions: (SubjectAction | false)[] = [
    ...(work.any ? workActions(work.some, work.apply) : []),
    notes.any && {
      label: pinned ? "Pin" : "Unpin",
      short: pinned ? "Pin" : "Unpin",
      key: "p",
      icon: pinned ? Pin : PinOff,
      run: () => notes.apply({ pinned }, pinning(pinned)),
    },
    live.any && {
      label: "Archive",
      short: "Archive",
      key: "x",
      icon: Archive,
      run: () => archive(live.some, live.leftOut),
    },
    gone.any && {
      label: "Restore",
      short: "Restore",
      icon: ArchiveRestore,
      run: () => gone.apply({ archived: false }, (name) => `Restored ${name}`),
    },
    // Approving may spend money and cannot be undone, so that is done one at a time, beside the facts.
    pending.any &&
      subjects.length > 1 && {
        label: "Decline…",
        short: "Decline",
        icon: CircleX,
        run: () => showDialog(<Decline decisions={pending.some} leftOut={pending.leftOut} />),
      },
  ];
  return actions.filter((action) => action !== false);
}

function workActions(work: Subject[], apply: Apply): SubjectAction[] {
  const name = nameSubjects(work);
  const only = work.length === 1 ? work[0] : undefined;
  const statuses = workStatuses
    .filter((status) => only || status !== "blocked") // Each needs its own reason.
    .map((status) => ({
      id: status,
      label: labelOf(status),
      icon: <StatusIcon status={status} />,
      run: () =>
        only && status === "blocked"
          ? moveToStatus(only, status)
          : apply({ status }, (name) => `Moved ${name} to ${labelOf(status)}`),
    }));
  const ranks = priorities.map((priority) => ({
    id: priority,
    label: labelOf(priority),
    icon: <PriorityIcon priority={priority} />,
    run: () => apply({ priority }, (name) => `Gave ${name} ${priority} priority`),
  }));
  const assign = (assignee: string) =>
    apply({ assignee }, (name) => (assignee ? `Assigned ${name} to ${assignee}` : `Unassigned ${name}`));
  const move = (parent_id: string) => apply({ parent_id }, (name) => `Moved ${name}`);
  const holders = workTypes.filter((parent) => work.some(({ type }) => mayHold(parent, type)));

  return [
    {
      label: "Set status…",
      short: "Status",
      key: "S",
      icon: CircleDot,
      run: () => showDialog(<Chooser title={`Status of ${name}`} options={statuses} />),
    },
    {
      label: "Set priority…",
      short: "Priority",
      key: "P",
      icon: Flame,
      run: () => showDialog(<Chooser title={`Priority of ${name}`} options={ranks} />),
    },
    {
      label: "Assign…",
      short: "Assign",
      key: "A",
      icon: User,
      run: () => showDialog(<Assignees title={`Assign ${name}`} assign={assign} />),
    },
    ...(holders.length === 0
      ? []
      : [
          {
            label: "Move under…",
            short: "Move",
            key: "M",
            icon: FolderInput,
            run: () =>
              pickEntity({ title: `Move ${name} under`, types: holders, none: "No parent", onPick: move }),
          },
        ]),
    ...statuses.map(({ label, run }) => ({
      label: `Set status: ${label}`,
      icon: CircleDot,
      sought: true,
      run,
    })),
    ...ranks.map(({ label, run }) => ({ label: `Set priority: ${label}`, icon: Flame, sought: true, run })),
  ];
}

function Assignees({ title, assign }: { title: string; assign: (name: string) => void }) {
  const [typed, setTyped] = useState("");
  const { data, error } = useLive("entity.list", { type: "agent", brief: true, limit: 500 });
  const option = (id: string, label: string) => ({ id, label, run: () => assign(id) });
  const known = [...(data?.items ?? []).map(({ title }) => option(title, title)), option("", "Nobody")];
  const name = typed.trim();
  const isNew = name && !known.some(({ label }) => label.toLowerCase() === name.toLowerCase());
  return (
    <Picker
      {...{ title, typed, error }}
      placeholder="An agent or a person"
      onType={setTyped}
      stale={!data && !error}
      options={[...matching(known, typed), ...(isNew ? [option(name, `Assign to “${name}”`)] : [])]}
    />
  );
}

function Decline({ decisions, leftOut }: { decisions: Subject[]; leftOut: Refused[] }) {
  async function decline() {
    closeDialog();
    const refused: Refused[] = [];
    for (const subject of decisions) {
      await call("decision.resolve", { id: subject.id, outcome: "declined" }).catch((error: unknown) =>
        refused.push({ subject, reason: messageOf(error) }),
      );
    }
    if (refused.length < decisions.length)
      toast(`Declined ${count(decisions.length - refused.length, "decision")}`);
    reportRefused([...refused, ...leftOut], decisions.length + leftOut.length);
  }
  const names = decisions.slice(0, 5).map((decision) => nameSubjects([decision]));
  const others = decisions.length - names.length;
  return (
    <Dialog title={`Decline ${count(decisions.length, "decision")}?`}>
      <div className="stack">
        <p>{listed(others > 0 ? [...names, count(others, "other")] : names)}.</p>
        <p className="faint">Whoever asked is told at once, so this cannot be undone.</p>
        <footer className="inline">
          <Button data-autofocus look="primary" onClick={decline}>
            Decline
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
