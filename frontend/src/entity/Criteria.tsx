import { call } from "../api/client";
import type { Entity } from "../api/types.gen";
import { TextSection } from "./TextSection";

/** The acceptance criteria, which every run's prompt carries. */
export function Criteria({ work: { id, done_when } }: { work: Entity }) {
  return (
    <TextSection
      id={id}
      title="Done when"
      noun="acceptance criteria"
      placeholder="What must be true for this to be done? Every run is told."
      value={done_when}
      save={(done_when) => call("entity.update", { id, done_when })}
    />
  );
}
