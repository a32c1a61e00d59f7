import type { ReactNode } from "react";
import { useLive } from "../../api/queries";
import { describeChange, leadIn } from "../../entity/changes";
import { nameOf } from "../../entity/kinds";
import { Meter } from "../../run/Meter";
import { useScheduler } from "../../run/queries";
import type { Scheduler } from "../../run/runs";
import { Age } from "../../ui/Age";
import { Problem } from "../../ui/states";

/** The telemetry strip. Slots, agents and the machine are those of every workspace. */
export function Vitals({ finished }: { finished: number }) {
  const { data: scheduler, error } = useScheduler();
  if (!scheduler)
    return <div className="pipeline-vitals">{error && <Problem message={error.message} />}</div>;
  const { load, free_mib, problem } = scheduler.machine;
  return (
    <section aria-label="Telemetry">
      <dl className="pipeline-vitals">
        <Slots {...scheduler} />
        <Vital name="Live agents">{scheduler.stopped ? "Stopped" : scheduler.running}</Vital>
        <Vital name="Done in 24 h">{finished}</Vital>
        <Vital name="CPU load" title={problem ?? "The last minute's load for each core"}>
          {problem ? "Unknown" : `${Math.round(100 * load)}%`}
        </Vital>
        <Vital name="Memory" title={problem}>
          {problem ? "Unknown" : `${(free_mib / 1024).toFixed(1)} GiB free`}
        </Vital>
        <LastEvent />
      </dl>
    </section>
  );
}

function Vital({ name, title, children }: { name: string; title?: string; children: ReactNode }) {
  return (
    <div title={title}>
      <dt className="meta">{name}</dt>
      <dd className="inline">{children}</dd>
    </div>
  );
}

function Slots({ runtimes, running }: Scheduler) {
  const slots = runtimes.reduce((sum, { slots, problem }) => (problem ? sum : sum + slots), 0);
  if (slots === 0) return <Vital name="Slots">No runtime</Vital>;
  const share = running / slots;
  const [tone, word] = share >= 0.8 ? ["bad", ", tight"] : share >= 0.5 ? ["warn", ", busy"] : ["", ""];
  return (
    <Vital name="Slots">
      <span className={`inline slots ${tone}`}>
        <Meter used={running} limit={slots} />
        {`${running} of ${slots}${word}`}
      </span>
    </Vital>
  );
}

function LastEvent() {
  const change = useLive("change.list", { limit: 1 }).data?.items[0];
  const text = change && `${nameOf(change.actor.name)} ${leadIn(describeChange(change))} ${change.title}`;
  return (
    <Vital name="Last event" title={text}>
      {change && <Age at={change.at} />}
      <span className="clip">{text}</span>
    </Vital>
  );
}
