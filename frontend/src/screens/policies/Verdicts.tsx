import { Scale, X } from "lucide-react";
import { useMemo } from "react";
import { Link } from "wouter";
import { useLivePages } from "../../api/queries";
import { EntityName } from "../../entity/EntityLink";
import { nameOf } from "../../entity/kinds";
import { Section } from "../../entity/Section";
import { closeEntity } from "../../lib/url";
import { capitalize } from "../../lib/words";
import { Outcome } from "../../policy/Outcome";
import { questionOf, type Ruling, settingsOf } from "../../policy/rulings";
import { FactList, Steps } from "../../policy/Steps";
import { Age } from "../../ui/Age";
import { IconButton } from "../../ui/Button";
import { List } from "../../ui/List";
import { Empty, Pending } from "../../ui/states";

const useRulings = () => useLivePages("policy.verdicts", { limit: 100 });

export function Verdicts() {
  const { items, error, loadMore } = useRulings();
  const rows = useMemo(
    () => items?.map((ruling) => ({ key: ruling.id, entityId: ruling.id, height: 56, ruling })),
    [items],
  );
  if (!rows) return <Pending error={error} />;
  if (rows.length === 0) {
    return (
      <Empty icon={Scale} title="No verdicts yet">
        <p>The policies rule whenever an agent claims a task, a run is requested or work is marked done.</p>
      </Empty>
    );
  }
  return (
    <List label="Verdicts" rows={rows} onNearEnd={loadMore}>
      {({ ruling }) => <VerdictRow ruling={ruling} />}
    </List>
  );
}

export function Subject({ ruling: { input } }: { ruling: Ruling }) {
  return <EntityName entity={{ ...input.task, type: "task" }} />;
}

function VerdictRow({ ruling }: { ruling: Ruling }) {
  const { input, verdict, waived } = ruling;
  const objector = verdict.steps?.find(
    ({ shadow, error, output }) => shadow && (error || (output.outcome ?? "allow") !== "allow"),
  );
  return (
    <>
      <Outcome outcome={verdict.outcome} waived={waived} />
      <div className="row-lines">
        <div className="inline strong">
          <Subject ruling={ruling} />
          {objector && verdict.outcome === "allow" && (
            <span className="tag" title={`${objector.module} would have stopped this`}>
              Shadow would stop
            </span>
          )}
          <span className="inline fixed trailing">
            <span className="meta">{nameOf(input.actor.name)}</span>
            <Age at={input.now} />
          </span>
        </div>
        <p className="meta clip">
          {questionOf(input)} · {verdict.outcome === "allow" ? "" : `${verdict.module}: `}
          {verdict.reason}
        </p>
      </div>
    </>
  );
}

export function VerdictPane({ id }: { id: string }) {
  const { items, error } = useRulings();
  const ruling = items?.find((ruling) => ruling.id === id);
  return (
    <section className="pane" aria-label="Details">
      <header className="bar inline">
        <span className="strong grow">Verdict</span>
        <IconButton icon={X} label="Close details" shortcut="Esc" onClick={closeEntity} />
      </header>
      {ruling ? (
        <div key={id} className="pane-body" tabIndex={-1} data-scrolls>
          <VerdictDetails ruling={ruling} />
        </div>
      ) : items ? (
        <Empty icon={Scale} title="This verdict is not among the latest">
          <p>Scroll the list to load earlier ones.</p>
        </Empty>
      ) : (
        <Pending error={error} />
      )}
    </section>
  );
}

function VerdictDetails({ ruling: { entity_id, input, verdict, waived } }: { ruling: Ruling }) {
  return (
    <div className="details">
      <div className="stack">
        <div className="title">
          <h2 dir="auto">{input.task.title}</h2>
        </div>
        <p className="byline meta">
          {questionOf(input)} · {nameOf(input.actor.name)} · <Age at={input.now} />
          {entity_id && (
            <>
              {" · "}
              <Link className="link" href={`/e/${entity_id}`}>
                Open the {input.task.type}
              </Link>
            </>
          )}
        </p>
        <p className="inline">
          <Outcome outcome={verdict.outcome} waived={waived} />
          <span className="grow reason" dir="auto">
            {capitalize(verdict.reason ?? "")}
          </span>
          {settingsOf(verdict) && <span className="tag">{settingsOf(verdict)}</span>}
        </p>
        {waived && <p className="faint">The policies asked for your approval, and had it.</p>}
      </div>
      <Section title="Each module, in order">
        <Steps verdict={verdict} />
      </Section>
      <Section title="Facts they were given">
        <FactList facts={input} />
      </Section>
    </div>
  );
}
