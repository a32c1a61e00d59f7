import type { Entity } from "../api/types.gen";
import { saveEdit } from "./actions";
import { TextSection } from "./TextSection";

/** The acceptance criteria, which every run's prompt carries. */
export function Criteria({ work }: { work: Entity }) {
  return (
    <TextSection
      id={work.id}
      title="Done when"
      noun="acceptance criteria"
      placeholder="What must be true for this to be done? Every run is told."
      value={work.done_when}
      save={(done_when) => saveEdit(work, { done_when })}
    />
  );
}
