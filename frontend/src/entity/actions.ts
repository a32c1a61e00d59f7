import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { closeEntity } from "../lib/url";
import { listed, spaced } from "../lib/words";
import { focusList } from "../ui/List";
import { opened, type Subject } from "../ui/selection";
import { attempt, toast } from "../ui/toast";
import { type Edit, editAll, editOne, type Refused } from "./edits";

export type { Edit };

const fieldNames: Record<string, string> = {
  body: "text",
  depends_on: "dependencies",
  done_when: "acceptance criteria",
  expires_at: "expiry",
  level: "automation",
  needs_signoff: "sign-off",
  paused: "pause",
};

/** Stores an edit and offers to undo it. A refusal is thrown, for a form to show. */
export function saveEdit(entity: Subject, edit: Edit) {
  const { if_revision: _, ...fields } = edit;
  const names = Object.keys(fields).map(
    (field) => fieldNames[field] ?? spaced(field.replace(/_id(s?)$/, "$1")),
  );
  return editOne(entity, edit, (name) => `Changed the ${listed(names)} of ${name}`);
}

export const update = (entity: Subject, edit: Edit) => attempt(() => saveEdit(entity, edit));

export function closePane() {
  closeEntity();
  // In a narrow window the list is hidden until the pane has gone.
  requestAnimationFrame(focusList);
}

export function archive(subjects: Subject[], leftOut?: Refused[]) {
  attempt(async () => {
    await editAll(subjects, { archived: true }, (name) => `Archived ${name}`, leftOut);
    if (subjects.some(({ id }) => id === opened.get()?.id)) closePane();
  });
}

export const restore = (entity: Subject) =>
  attempt(() => editOne(entity, { archived: false }, (name) => `Restored ${name}`));

export const pinning = (pinned: boolean) => (name: string) =>
  pinned ? `Pinned ${name} as a rule, to lead every brief in its scope` : `Unpinned ${name}`;

export const togglePin = (note: Subject) =>
  attempt(() => editOne(note, { pinned: !note.pinned }, pinning(!note.pinned)));

export function sendThroughPipeline({ id }: Entity) {
  attempt(async () => {
    await call("pipeline.enter", { id });
    toast("Sent through the pipeline");
  });
}

export const graphPath = (id: string) => `/memory/?view=graph&around=${id}`;

export const picturePath = (view: "progress" | "dependencies", id: string) => `/work/?view=${view}&of=${id}`;

export const projectPath = (id: string) => `/projects/?project=${id}`;
