import { Archive, Plus } from "lucide-react";
import { useState } from "react";
import { call, type Output } from "../../api/client";
import { useSubmit } from "../../api/useSubmit";
import { archive } from "../../entity/actions";
import { TypeIcon } from "../../entity/icons";
import { Section } from "../../entity/Section";
import { useRepositories } from "../../run/queries";
import { Button, IconButton } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Pending, Problem } from "../../ui/states";
import { absolute, PathField } from "./PathField";

export function Repositories() {
  const { data, error } = useRepositories();
  if (!data) return <Pending error={error} />;
  return (
    <>
      <p className="faint">
        Work that names a repository runs in a git worktree of it, on a branch of its own. Your checkout is
        left as it is. Other work runs in a scratch folder.
      </p>
      {data.items.length > 0 && (
        <ul className="boxes" aria-label="Repositories">
          {data.items.map((repository) => (
            <li key={repository.id} className="inline">
              <TypeIcon type="repository" />
              <span className="strong clip">{repository.title}</span>
              <code className="faint clip grow">{repository.url}</code>
              <IconButton
                icon={Archive}
                label={`Archive ${repository.title}`}
                onClick={() => archive([repository])}
              />
            </li>
          ))}
        </ul>
      )}
      <Add />
      <Tidy />
    </>
  );
}

function Add() {
  const [path, setPath] = useState("");
  const { submit, busy, error } = useSubmit();
  const add = () =>
    submit(async () => {
      await call("repository.add", { path: await absolute(path) });
      setPath("");
    });
  return (
    <Form onSubmit={add} error={error}>
      <div className="path-row">
        <PathField label="Path of a git repository" placeholder="~/code/shop" value={path} set={setPath} />
        <Button type="submit" icon={Plus} disabled={busy}>
          Add repository
        </Button>
      </div>
    </Form>
  );
}

function Tidy() {
  const [trees, setTrees] = useState<Output<"repository.tidy">["items"]>();
  const { submit, busy, error } = useSubmit();
  const tidy = () => submit(async () => setTrees((await call("repository.tidy", {})).items));
  return (
    <Section title="Work trees">
      <div className="card stack">
        <div className="inline">
          <p className="grow">Remove those of closed tasks. One with uncommitted or unpushed work is kept.</p>
          <Button disabled={busy} onClick={tidy}>
            {busy ? "Tidying…" : "Tidy"}
          </Button>
        </div>
        {error && <Problem message={error} />}
        <div className="stack" role="status" hidden={!trees}>
          {trees?.length === 0 && <p className="faint">There was nothing to tidy.</p>}
          {trees?.map(({ dir, kept_because }) => (
            <p key={dir} className="reason">
              <span className={kept_because ? "warn" : "good"}>{kept_because ? "Kept" : "Removed"}</span>{" "}
              <code>{dir}</code>
              {kept_because && <span className="faint">: {kept_because}</span>}
            </p>
          ))}
        </div>
      </div>
    </Section>
  );
}
