import { Download, Import } from "lucide-react";
import { useState } from "react";
import { call, type Output } from "../../api/client";
import { useSubmit } from "../../api/useSubmit";
import { Section } from "../../entity/Section";
import { count } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { importMemory } from "../welcome/importMemory";
import { absolute, PathField } from "./PathField";

export function Transfer() {
  return (
    <>
      <Section title="Import">
        <div className="card inline">
          <p className="grow">Bring in Markdown notes, your agents' own memory, or another tool's.</p>
          <Button icon={Import} onClick={importMemory}>
            Import memory
          </Button>
        </div>
      </Section>
      <Section title="Export">
        <div className="card">
          <Export />
        </div>
      </Section>
    </>
  );
}

function Export() {
  const [text, setText] = useState("~/orghub-export");
  const [report, setReport] = useState<Output<"export.markdown">>();
  const { submit, busy, error } = useSubmit();
  const start = () =>
    submit(async () => {
      setReport(undefined);
      setReport(await call("export.markdown", { path: await absolute(text) }));
    });
  return (
    <Form onSubmit={start} error={error}>
      <p>Write this workspace out as Markdown files. Exporting to the same folder brings them up to date.</p>
      <div className="path-row">
        <PathField label="A new or empty folder" placeholder="~/orghub-export" value={text} set={setText} />
        <Button type="submit" icon={Download} disabled={busy}>
          {busy ? "Exporting…" : "Export"}
        </Button>
      </div>
      <p className="reason" role="status" hidden={!report}>
        {report && `Wrote ${count(report.written, "file")} to ${report.path}.`}
        {report?.kept ? ` Left ${count(report.kept, "file")} that you had edited.` : ""}
      </p>
    </Form>
  );
}
