import { useLive } from "../api/queries";
import { EntityName } from "../entity/EntityLink";
import { nameOf } from "../entity/kinds";
import { Section } from "../entity/Section";
import { Age } from "../ui/Age";
import { Button } from "../ui/Button";
import { Dialog, showDialog } from "../ui/Dialog";
import { Pending } from "../ui/states";
import { Outcome } from "./Outcome";
import { questionOf, type Ruling } from "./rulings";
import { FactList, Steps } from "./Steps";

/** Opens what the policies have said about a piece of work, and what they would say now. */
export function WhyButton({ id }: { id: string }) {
  return <Button onClick={() => showDialog(<Why id={id} />)}>Why?</Button>;
}

function Why({ id }: { id: string }) {
  const { data, error } = useLive("policy.explain", { id });
  return (
    <Dialog title="What the policies say">
      {data ? (
        <div className="stack">
          <p className="inline strong">
            <EntityName entity={data.entity} />
          </p>
          {data.past.length > 0 && (
            <Section title="What they ruled">
              {data.past.map((ruling, index) => (
                <Folded key={ruling.id} ruling={ruling} open={index === 0} past />
              ))}
            </Section>
          )}
          {data.now.length > 0 && (
            <Section title="If an agent tried now">
              {data.now.map((ruling) => (
                <Folded key={questionOf(ruling.input)} ruling={ruling} />
              ))}
            </Section>
          )}
        </div>
      ) : (
        <Pending error={error} />
      )}
    </Dialog>
  );
}

type FoldedProps = { ruling: Ruling; open?: boolean; past?: boolean };

function Folded({ ruling: { input, verdict, waived }, open, past }: FoldedProps) {
  return (
    <details className="folded" open={open}>
      <summary className="inline">
        <Outcome outcome={verdict.outcome} waived={waived} />
        <span className="strong fixed">{questionOf(input)}</span>
        <span className="faint clip grow">{verdict.reason}</span>
        {past && <span className="meta">{nameOf(input.actor.name)}</span>}
        {past && <Age at={input.now} />}
      </summary>
      <div className="stack">
        <Steps verdict={verdict} />
        <details>
          <summary className="meta">Facts they were given</summary>
          <FactList facts={input} />
        </details>
      </div>
    </details>
  );
}
