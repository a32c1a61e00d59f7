import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../api/client";
import { useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { useDraft } from "../../lib/draft";
import { modKey } from "../../lib/keys";
import { useScheduler } from "../../run/queries";
import type { Scheduler } from "../../run/runs";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Pending, Problem } from "../../ui/states";
import { toast } from "../../ui/toast";

export type Settings = Scheduler["settings"];
export type Editing = { draft: Settings; set: (change: Partial<Settings>) => void; scheduler: Scheduler };

type Props = {
  name: string;
  /** The settings that this form resets. */
  fields: (keyof Settings)[];
  children: (editing: Editing) => ReactNode;
};

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Edits some of the scheduler's settings, which the hub only takes whole. */
export function SettingsForm({ name, fields, children }: Props) {
  const { data: scheduler, error: unread } = useScheduler();
  // Only edits are held, so that saving keeps what has been changed elsewhere meanwhile.
  const [edits, setEdits, discard] = useDraft<Partial<Settings>>(`settings.${name}`, {});
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  if (!scheduler) return <Pending error={unread} />;

  const { settings, defaults } = scheduler;
  const draft = { ...settings, ...edits };
  const changed = !same(draft, settings);
  const shipped = Object.fromEntries(fields.map((field) => [field, defaults[field]]));

  async function store(settings: Settings) {
    await call("dispatch.configure", { settings });
    await refresh();
  }
  const save = () =>
    submit(async () => {
      await store(draft);
      discard();
      toast("Settings saved", { undo: () => store(settings) });
    });

  return (
    <Form aria-label={name} error="" onSubmit={() => changed && save()}>
      {children({ draft, scheduler, set: (change) => setEdits({ ...edits, ...change }) })}
      <footer className="save-bar stack">
        {changed && error && <Problem message={error} />}
        <div className="inline">
          <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy || !changed}>
            Save
          </Button>
          {changed && <Button onClick={discard}>Discard</Button>}
          <span className="faint grow">{changed ? "Unsaved changes" : "In force in every workspace."}</span>
          <Button
            look="ghost"
            icon={RotateCcw}
            disabled={same(draft, { ...draft, ...shipped })}
            onClick={() => setEdits(shipped)}
          >
            Use the defaults
          </Button>
        </div>
      </footer>
    </Form>
  );
}
