import { useLivePages } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { Problem } from "../ui/states";
import { describeChange } from "./changes";
import { nameOf } from "./kinds";
import { Section } from "./Section";

export function History({ entity }: { entity: Entity }) {
  const { items, error, hasMore, loadMore } = useLivePages("change.list", {
    entity_id: entity.id,
    limit: 10,
  });
  return (
    <Section title="History">
      {error && !items && <Problem message={error.message} />}
      <ol className="history">
        {items?.map((change) => {
          const { verb, noun, rest } = describeChange(change);
          return (
            <li key={change.seq} className="inline">
              <span className="grow">
                <span className="strong">{nameOf(change.actor.name)}</span> {verb} this {noun ?? rest}
              </span>
              <Age at={change.at} />
            </li>
          );
        })}
      </ol>
      {hasMore && (
        <Button look="ghost" onClick={loadMore}>
          Show earlier
        </Button>
      )}
    </Section>
  );
}
