import type { ReactNode } from "react";
import { useSubmit } from "../../api/useSubmit";
import { useDraft } from "../../lib/draft";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { toast } from "../../ui/toast";
import { type PipelineSettings, useConfigure } from "./pipelineSettings";

type Props<Values> = {
  name: string;
  stored: Values;
  /** Turns the form's values into a change of the settings. */
  change: (values: Values, settings: PipelineSettings) => Partial<PipelineSettings>;
  children: (values: Values, set: (edit: Partial<Values>) => void) => ReactNode;
};

/** A form over some of the pipeline's settings. It holds only edits, so the rest stays current. */
export function PipelineForm<Values extends object>({ name, stored, change, children }: Props<Values>) {
  const [edits, setEdits, discard] = useDraft<Partial<Values> | null>(`pipeline.${name}`, null);
  const { submit, busy, error } = useSubmit();
  const configure = useConfigure();
  const values = { ...stored, ...edits };
  const save = () =>
    submit(async () => {
      await configure((settings) => change(values, settings));
      discard();
      toast("Pipeline settings saved");
    });
  return (
    <Form aria-label={name} error="" onSubmit={() => edits && save()}>
      {children(values, (edit) => setEdits({ ...edits, ...edit }))}
      {edits && <SaveBar changed busy={busy} error={error} onDiscard={discard} />}
    </Form>
  );
}
