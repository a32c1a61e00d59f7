import { call, type Input, messageOf } from "../api/client";
import { workspaceId } from "../api/workspace";
import { count } from "../lib/words";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { releaseRows } from "../ui/List";
import type { Subject } from "../ui/selection";
import { Problem } from "../ui/states";
import { inTurn, toast, undoLast, whileTelling } from "../ui/toast";
import { EntityName } from "./EntityLink";
import { titleOf } from "./kinds";

export type Edit = Omit<Input<"entity.update_many">, "ids">;
export type Refused = { subject: Subject; reason: string };

/** Says what was done, given the name of what it was done to. */
export type Telling = (name: string) => string;

const mostPerCall = 500;

export function nameSubjects(subjects: Subject[]) {
  const [first] = subjects;
  if (first && subjects.length === 1) {
    const title = [...titleOf(first)];
    const short = title.length > 40 ? `${title.slice(0, 39).join("")}…` : title.join("");
    return first.number ? `${first.type} #${first.number}` : `“${short}”`;
  }
  return count(
    subjects.length,
    first && subjects.every(({ type }) => type === first.type) ? first.type : "item",
  );
}

/** Tells of changes in the log, and offers to take them back as one. */
export function offerUndo(message: string, changes: number[], lasting = true) {
  const workspace_id = workspaceId.get();
  async function undo() {
    const reasons: string[] = [];
    for (let end = changes.length; end > 0; end -= mostPerCall) {
      const some = changes.slice(Math.max(end - mostPerCall, 0), end);
      reasons.push(...(await call("change.undo_many", { workspace_id, changes: some })).reasons);
    }
    releaseRows();
    if (reasons.length === 0) return toast(`Undone: ${message}`);
    if (changes.length === 1) throw new Error(`Not undone: ${reasons[0]}`);
    const title = `${reasons.length} of ${count(changes.length, "change")} could not be undone`;
    showDialog(<Report title={title} lines={reasons.map((reason) => ({ reason }))} />);
  }
  if (changes.length > 0) toast(message, { undo: () => whileTelling("Undoing…", undo), lasting });
}

/** Edits one entity so that it can be undone. A refusal is thrown. */
export const editOne = (subject: Subject, edit: Edit, tell: Telling) =>
  inTurn(() => sendOne(subject, edit, tell));

async function sendOne(subject: Subject, edit: Edit, tell: Telling) {
  const { changes, refused } = await call("entity.update_many", { ids: [subject.id], ...edit });
  releaseRows();
  const name = nameSubjects([subject]);
  // A stray key must not lift a brake that was put on long ago.
  const isBrake = "level" in edit || "paused" in edit || "needs_signoff" in edit;
  offerUndo(refused[0] ? `Changed ${name}` : tell(name), changes, !isBrake);
  if (refused[0]) throw new Error(refused[0].reason);
}

/** Edits several entities with one undo, and lists those that were left out or refused. */
export function editAll(subjects: Subject[], edit: Edit, tell: Telling, leftOut: Refused[] = []) {
  if (subjects[0] && subjects.length + leftOut.length === 1) return editOne(subjects[0], edit, tell);
  const send = () => sendAll(subjects, edit, tell, leftOut);
  return inTurn(() => whileTelling(`Changing ${nameSubjects(subjects)}…`, send));
}

async function sendAll(subjects: Subject[], edit: Edit, tell: Telling, leftOut: Refused[]) {
  // The rest stays meant for this workspace, even if another is entered meanwhile.
  const workspace_id = workspaceId.get();
  const changes: number[] = [];
  const reasons = new Map<string, string>();
  for (let start = 0; start < subjects.length; start += mostPerCall) {
    const ids = subjects.slice(start, start + mostPerCall).map(({ id }) => id);
    const result = await call("entity.update_many", { workspace_id, ids, ...edit }).catch(
      (error: unknown) => ({
        changes: [],
        refused: ids.map((id) => ({ id, reason: messageOf(error) })),
      }),
    );
    changes.push(...result.changes);
    for (const { id, reason } of result.refused) reasons.set(id, reason);
  }
  releaseRows();

  const done = subjects.filter(({ id }) => !reasons.has(id));
  const refused = subjects.flatMap((subject) => {
    const reason = reasons.get(subject.id);
    return reason ? { subject, reason } : [];
  });
  const message = done.length > 0 ? tell(nameSubjects(done)) : `Changed ${count(changes.length, "item")}`;
  offerUndo(message, changes);
  if (changes.length === 0 && done.length > 0) toast("Nothing needed changing");
  reportRefused([...refused, ...leftOut], subjects.length + leftOut.length, changes.length > 0);
}

export function reportRefused(refused: Refused[], of: number, undoable = false) {
  if (refused.length === 0) return;
  const title = `${refused.length} of ${count(of, "item")} ${refused.length === 1 ? "was" : "were"} refused`;
  showDialog(<Report title={title} lines={refused} undoable={undoable} />);
}

type ReportProps = { title: string; lines: { subject?: Subject; reason: string }[]; undoable?: boolean };

function Report({ title, lines, undoable }: ReportProps) {
  function undo() {
    closeDialog();
    undoLast();
  }
  return (
    <Dialog title={title}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <ul className="stack refusals" tabIndex={0}>
        {lines.map(({ subject, reason }) => (
          <li key={subject?.id ?? reason}>
            {subject && (
              <p className="inline strong">
                <EntityName entity={subject} />
              </p>
            )}
            <Problem message={reason} />
          </li>
        ))}
      </ul>
      <footer className="inline">
        {undoable && <Button onClick={undo}>Undo the rest</Button>}
        <Button data-autofocus look="primary" onClick={closeDialog}>
          OK
        </Button>
      </footer>
    </Dialog>
  );
}
