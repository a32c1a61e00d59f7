import { Plus, Trash2 } from "lucide-react";
import { useId, useState } from "react";
import { call } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { TypeIcon } from "../../entity/icons";
import { useDraft } from "../../lib/draft";
import { useRepositories } from "../../run/queries";
import { Button, IconButton } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Pending, Problem } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { PipelineForm } from "./PipelineForm";
import { type Repository, useConfigure } from "./pipelineSettings";

/** The repositories that the pipeline may push to, as items of its card. */
export function PipelineRepositories({ repositories }: { repositories: Repository[] }) {
  const { data, error } = useRepositories();
  if (!data)
    return (
      <li>
        <Pending error={error} />
      </li>
    );
  const folders = data.items;
  return (
    <>
      {repositories.map((repository) => (
        <li key={repository.id}>
          <Listed repository={repository} path={folders.find(({ id }) => id === repository.id)?.url} />
        </li>
      ))}
      <li>
        <Add unlisted={folders.filter((folder) => !repositories.some(({ id }) => id === folder.id))} />
      </li>
    </>
  );
}

type Names = Omit<Repository, "id">;

function NameFields({ github, summary, set }: Names & { set: (edit: Names) => void }) {
  return (
    <>
      <Field
        label="Name on GitHub"
        placeholder="owner/name; that of its origin if empty"
        value={github}
        set={(github) => set({ github: github.trim() })}
      />
      <Field
        label="Summary"
        placeholder="What it is for, which helps triage"
        value={summary}
        set={(summary) => set({ summary })}
      />
    </>
  );
}

function Listed({ repository, path }: { repository: Repository; path?: string }) {
  const { submit, busy, error } = useSubmit();
  const [reached, setReached] = useState("");
  const configure = useConfigure();

  const test = (repository: Repository) =>
    submit(async () => {
      setReached("");
      const { github, base } = await call("pipeline.test", { repository });
      setReached(`It can be fetched, and the token may push to ${github}. Work starts from ${base}.`);
    });
  const remove = () =>
    attempt(async () => {
      await configure(({ repositories }) => ({
        repositories: repositories.filter(({ id }) => id !== repository.id),
      }));
      const undo = () => configure(({ repositories }) => ({ repositories: [...repositories, repository] }));
      toast(`Took ${repository.github} out of the pipeline`, { undo });
    });
  return (
    <PipelineForm
      name={repository.github ?? repository.id}
      stored={repository}
      change={(edited, { repositories }) => ({
        repositories: repositories.map((each) => (each.id === edited.id ? edited : each)),
      })}
    >
      {(edited, set) => (
        <>
          <div className="inline">
            <TypeIcon type="repository" />
            <code className="clip grow" title={path}>
              {path ?? "Archived, so triage passes it over"}
            </code>
            <Button disabled={busy} onClick={() => test(edited)}>
              {busy ? "Testing…" : "Test"}
            </Button>
            <IconButton
              icon={Trash2}
              label={`Take ${repository.github} out of the pipeline`}
              onClick={remove}
            />
          </div>
          <div className="fields">
            <NameFields {...edited} set={set} />
          </div>
          {reached && (
            <p className="good reason" role="status">
              {reached}
            </p>
          )}
          {error && <Problem message={error} />}
        </>
      )}
    </PipelineForm>
  );
}

function Add({ unlisted }: { unlisted: Entity[] }) {
  const [draft, setDraft, discard] = useDraft("pipeline.add", { path: "", github: "", summary: "" });
  const { submit, busy, error } = useSubmit();
  const configure = useConfigure();
  const suggestions = useId();
  const { path, ...names } = draft;
  const add = () =>
    submit(async () => {
      const { id } = await call("repository.add", { path: path.trim() });
      await configure(({ repositories }) => ({ repositories: [...repositories, { id, ...names }] }));
      discard();
    });
  return (
    <Form aria-label="Add a repository" onSubmit={add} error={error}>
      <Field
        required
        label="Path of a repository to add"
        placeholder="The absolute path of your checkout"
        list={suggestions}
        value={path}
        set={(path) => setDraft({ ...draft, path })}
      />
      <datalist id={suggestions}>
        {unlisted.map(({ id, url }) => (
          <option key={id} value={url} />
        ))}
      </datalist>
      {path && (
        <div className="fields">
          <NameFields {...names} set={(edit) => setDraft({ ...draft, ...edit })} />
        </div>
      )}
      <div>
        <Button type="submit" icon={Plus} disabled={busy}>
          Add repository
        </Button>
      </div>
    </Form>
  );
}
