import { createPatch } from "diff";
import { FileText, Pencil } from "lucide-react";
import { useEffect, useRef } from "react";
import { call, type Output } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { useDraft } from "../../lib/draft";
import { modKey, useActions } from "../../lib/keys";
import { Button } from "../../ui/Button";
import { FileDiff } from "../../ui/FileDiff";
import { Form } from "../../ui/Form";
import { Markdown } from "../../ui/Markdown";
import { Empty, Pending, Problem } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { Page } from "../Page";
import type { Overview } from "./project";
import { Tally } from "./Tally";
import { asStored, editable, merged } from "./visionText";

type Document = Output<"vision.get">;

/** An edit, and the text that it began from. */
type Draft = { text: string; base: string };

export function Vision({ overview: { project } }: { overview: Overview }) {
  const { id } = project;
  // An edit by hand need not reach the hub's log.
  const { data: file, error } = useLive("vision.get", { id }, { pollMillis: 3000 });
  const [draft, setDraft, discard] = useDraft<Draft | null>(`vision.${id}`, null);
  const refresh = useRefresh();
  const text = editable(file?.content ?? "");
  const edit = () => setDraft({ text, base: text });
  useActions("This screen", [{ label: "Edit the vision", key: "e", run: edit }], {
    enabled: file?.exists === true && !draft,
  });
  if (!file) return <Pending error={error} />;

  if (!file.exists && !draft) {
    return (
      <Empty icon={FileText} title="No vision yet">
        <p className="reason">
          It tells the team where the project is going. It will be kept at <code>{file.path}</code>.
        </p>
        <Button look="primary" onClick={() => attempt(() => call("vision.start", { id }).then(refresh))}>
          Write a first draft
        </Button>
        <Button look="ghost" onClick={edit}>
          Paste in your own
        </Button>
      </Empty>
    );
  }
  return (
    <Page>
      <div className="inline">
        <code className="faint clip grow" title={file.path}>
          {file.path}
        </code>
        {file.current_version && <span className="tag">v{file.current_version}</span>}
        <Tally {...file.items} noun="roadmap items" />
        {!draft && (
          <Button icon={Pencil} title="Edit (e)" onClick={edit}>
            Edit
          </Button>
        )}
      </div>
      {file.problem && <Problem message={file.problem} />}
      {draft ? (
        <Editor id={id} file={file} draft={draft} onChange={setDraft} onDone={discard} />
      ) : (
        <article className="vision" aria-label="Vision">
          <Markdown text={text} />
        </article>
      )}
    </Page>
  );
}

type EditorProps = {
  id: string;
  file: Document;
  draft: Draft;
  onChange: (draft: Draft) => void;
  onDone: () => void;
};

function Editor({ id, file, draft, onChange, onDone }: EditorProps) {
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const field = useRef<HTMLTextAreaElement>(null);
  const untouched = useRef(draft.text === draft.base);
  useEffect(() => {
    if (untouched.current) field.current?.focus();
  }, []);

  const theirs = editable(file.content);
  const overtaken = theirs !== draft.base && theirs !== draft.text;
  const both = overtaken ? merged(draft.base, draft.text, theirs) : undefined;

  // The digest is that of the text on screen, so a later edit by hand makes the hub refuse.
  const save = () =>
    submit(async () => {
      try {
        if (draft.text !== theirs) {
          await call("vision.put", {
            id,
            content: asStored(draft.text, file.content),
            if_digest: file.digest,
          });
        }
      } finally {
        await refresh();
      }
      onDone();
      toast("Vision saved");
    });

  return (
    <Form aria-label="Edit the vision" error="" onSubmit={() => overtaken || save()}>
      <textarea
        ref={field}
        className="field vision-source"
        aria-label="VISION.md"
        readOnly={busy}
        value={draft.text}
        onChange={({ target }) => onChange({ ...draft, text: target.value })}
      />
      <footer className="save-bar stack">
        {overtaken && !busy ? (
          <>
            <p className="warn" role="alert">
              The file changed while you were editing. Your draft is kept. This is the other change:
            </p>
            <FileDiff diff={createPatch("VISION.md", draft.base, theirs).replace(/^[^@]*/, "")} />
            <div className="inline wrap">
              {both !== undefined && (
                <Button look="primary" onClick={() => onChange({ text: both, base: theirs })}>
                  Bring it into my draft
                </Button>
              )}
              <Button onClick={save}>Save mine over it</Button>
              <Button onClick={onDone}>Discard my draft</Button>
            </div>
          </>
        ) : (
          <div className="inline">
            <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy}>
              Save
            </Button>
            <Button onClick={onDone}>Cancel</Button>
          </div>
        )}
        {error && <Problem message={error} />}
      </footer>
    </Form>
  );
}
