import { Archive, Pencil, Plus, Repeat } from "lucide-react";
import { call, type Output } from "../../api/client";
import { useLive } from "../../api/queries";
import { archive } from "../../entity/actions";
import { formatExact } from "../../lib/time";
import { Age } from "../../ui/Age";
import { Button, IconButton } from "../../ui/Button";
import { Empty, Pending } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { Page } from "../Page";
import { editRoutine, fieldsOf } from "./RoutineDialog";
import { nameSchedule } from "./schedules";

export function Routines() {
  // A routine that is due and skipped makes no entry in the log.
  const { data, error } = useLive("routine.list", { limit: 500 }, { pollMillis: 30_000 });
  if (!data) return <Pending error={error} />;
  const add = (
    <Button look="primary" icon={Plus} onClick={() => editRoutine()}>
      New routine
    </Button>
  );
  if (data.items.length === 0) {
    return (
      <Empty icon={Repeat} title="No routines yet">
        <p>A routine runs a task on a schedule, such as a morning review of the errors.</p>
        {add}
      </Empty>
    );
  }
  return (
    <Page>
      <div className="inline">
        <p className="faint grow">Each runs a new task on its schedule. After sleep, it catches up once.</p>
        {add}
      </div>
      <ul className="boxes">
        {data.items.map((item) => (
          <Routine key={item.routine.id} {...item} />
        ))}
      </ul>
    </Page>
  );
}

function Routine({ routine, next_at, last_at, skipped }: Output<"routine.list">["items"][number]) {
  const on = routine.status !== "off";
  const { schedule = "" } = routine;
  return (
    <li className="inline" aria-label={routine.title}>
      <div className="grow">
        <p className="strong clip" dir="auto">
          {routine.title}
        </p>
        <p className="meta">
          {nameSchedule(schedule) ?? <code>{schedule}</code>}
          {on && next_at && ` · next ${formatExact(new Date(next_at))}`}
          {last_at && " · last "}
          {last_at && <Age at={last_at} />}
        </p>
        {skipped && <p className="meta warn">Skipped last time: {skipped}</p>}
      </div>
      <label className="inline fixed">
        <input
          type="checkbox"
          checked={on}
          onChange={() => attempt(() => call("routine.save", { ...fieldsOf(routine), off: on }))}
        />
        On
      </label>
      <IconButton icon={Pencil} label="Edit" onClick={() => editRoutine(routine)} />
      <IconButton icon={Archive} label="Archive" onClick={() => archive([routine])} />
    </li>
  );
}
