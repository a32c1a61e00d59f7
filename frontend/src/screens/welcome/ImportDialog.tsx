import "./welcome.css";
import { useState } from "react";
import { call, type Output } from "../../api/client";
import { useLive } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { count, listed } from "../../lib/words";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog } from "../../ui/Dialog";
import { Captioned, Check } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { absolute, PathField } from "../settings/PathField";
import { usePlan } from "../team/usePlan";

type NoteReport = Output<"import.markdown">;
type ToolReport = Output<"import.org_studio" | "import.mission_control">;
type Report = NoteReport | ToolReport;
type Finding = Output<"import.discover">["items"][number];

const formats = [
  { value: "import.markdown", label: "Markdown", example: "~/notes" },
  { value: "import.engram", label: "engram", example: "~/engram-export.json" },
  { value: "import.mcp_memory", label: "MCP memory server", example: "~/memory.jsonl" },
  { value: "import.beads", label: "beads", example: "~/project/.beads/issues.jsonl" },
  { value: "import.org_studio", label: "Org Studio", example: "~/org-studio/data" },
  { value: "import.mission_control", label: "Mission Control", example: "~/.openclaw/mission-control/mc.db" },
] as const;

const bringsNotes = (format: (typeof formats)[number]) =>
  format.value !== "import.org_studio" && format.value !== "import.mission_control";

export default function ImportDialog() {
  const { data, error } = usePlan("import.discover", {});
  const [reports, setReports] = useState<Report[]>();
  return (
    <Dialog title="Import memory">
      {!data && <Pending error={error} />}
      {data && (reports ? <Outcome reports={reports} /> : <Choice found={data.items} onDone={setReports} />)}
    </Dialog>
  );
}

function Choice({ found, onDone }: { found: Finding[]; onDone: (reports: Report[]) => void }) {
  const [leftOut, setLeftOut] = useState(new Set<string>());
  const [text, setText] = useState("");
  const [format, setFormat] = useState<(typeof formats)[number]>(formats[0]);
  const { submit, busy, error } = useSubmit();
  const chosen = found.filter(({ path }) => !leftOut.has(path));
  const start = () =>
    submit(async () => {
      // The typed path goes first, so that a mistake in it imports nothing.
      const reports: Report[] = text.trim() ? [await call(format.value, { path: await absolute(text) })] : [];
      for (const { path } of chosen) reports.push(await call("import.markdown", { path }));
      onDone(reports);
    });
  return (
    <Form onSubmit={start} error={error}>
      <p className="faint">
        Each section becomes a note that every agent can find. Your files stay as they are, and importing
        again brings the notes up to date.
      </p>
      {found.length > 0 && (
        <ul className="boxes findings" aria-label="Found on this computer">
          {found.map(({ tool, path, files, imported }) => (
            <li key={path}>
              <Check
                checked={!leftOut.has(path)}
                set={() => setLeftOut(leftOut.symmetricDifference(new Set([path])))}
              >
                <span className="strong fixed">{tool}</span>
                <code className="faint grow reason">{path}</code>
                <span className="meta fixed">{imported ? "Imported before" : count(files, "file")}</span>
              </Check>
            </li>
          ))}
        </ul>
      )}
      <div className="path-row">
        <PathField
          label={found.length > 0 ? "Another file or folder" : "File or folder"}
          placeholder={format.example}
          value={text}
          set={setText}
        />
        <Captioned caption="Format">
          <Select
            label="Format"
            value={format.value}
            choices={[...formats]}
            onChange={(value) => setFormat(formats.find((f) => f.value === value) ?? format)}
          />
        </Captioned>
      </div>
      {!bringsNotes(format) && (
        <p className="faint">
          {format.label}'s tasks and their history come too. Nothing is started, and importing again adds only
          what is new.
        </p>
      )}
      <footer className="inline">
        {busy && <Progress />}
        <Button onClick={closeDialog}>{busy ? "Close" : "Cancel"}</Button>
        <Button type="submit" look="primary" disabled={busy || (chosen.length === 0 && !text.trim())}>
          Import
        </Button>
      </footer>
    </Form>
  );
}

function Progress() {
  const { data } = useLive("import.progress", {}, { pollMillis: 300 });
  return (
    <progress
      className="grow"
      aria-label="Importing"
      max={data?.total}
      value={data?.total ? data.done : undefined}
    />
  );
}

function tellNotes(reports: NoteReport[]) {
  const sum = (of: (report: NoteReport) => number) => reports.reduce((n, report) => n + of(report), 0);
  const others = (["updated", "unchanged", "archived", "kept"] as const)
    .map((fate) => ({ fate, n: sum((report) => report[fate]) }))
    .filter(({ n }) => n > 0)
    .map(({ fate, n }) => `, ${n.toLocaleString()} ${fate === "kept" ? "kept as changed here" : fate}`);
  const files = sum((report) => report.files);
  if (files === 0) return "No Markdown file was found there.";
  return `Read ${count(files, "file")}: ${sum((report) => report.created).toLocaleString()} new${others.join("")}.`;
}

function tellRecords({ added, present }: ToolReport) {
  const kinds = Object.entries(added)
    .filter(([, n]) => n > 0)
    .map(([kind, n]) => count(n, kind).replace("activitys", "activities"));
  const before = present > 0 ? ` Left ${count(present, "record")} from an earlier import.` : "";
  return `${kinds.length > 0 ? `Added ${listed(kinds)}.` : "Nothing was new."}${before}`;
}

function Outcome({ reports }: { reports: Report[] }) {
  const notes = reports.filter((report) => "created" in report);
  const told = reports.filter((report) => "added" in report).map(tellRecords);
  if (notes.length > 0) told.push(tellNotes(notes));
  const remarks = reports.flatMap((report) => [
    ...("added" in report ? report.repairs : report.warnings),
    ...report.skipped,
  ]);
  const unlisted = notes.reduce((n, report) => n + (report.more_remarks ?? 0), 0);
  return (
    <div className="stack">
      <p role="status">{told.join(" ")}</p>
      {remarks.length > 0 && (
        <details>
          <summary>{count(remarks.length + unlisted, "remark")}</summary>
          {remarks.map(({ path, message }) => (
            <p key={path + message} className="reason faint">
              <code>{path}</code>: {message}
            </p>
          ))}
        </details>
      )}
      <footer className="inline">
        <Button autoFocus look="primary" onClick={closeDialog}>
          Done
        </Button>
      </footer>
    </div>
  );
}
