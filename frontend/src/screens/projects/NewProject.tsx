import { useState } from "react";
import { useLocation } from "wouter";
import { call } from "../../api/client";
import { useLive } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { projectPath } from "../../entity/actions";
import { useDraft } from "../../lib/draft";
import { Button } from "../../ui/Button";
import { closeDialog, Dialog, showDialog } from "../../ui/Dialog";
import { Captioned, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Select } from "../../ui/Select";
import { useMemberChoices } from "../team/roster";

export const createProject = () => showDialog(<NewProject />);

function NewProject() {
  const [, navigate] = useLocation();
  const [draft, setDraft, discard] = useDraft("new-project", { title: "", body: "" });
  const [initiative, setInitiative] = useState("");
  const [devOwner, setDevOwner] = useState("");
  const { submit, busy, error } = useSubmit();
  const members = useMemberChoices();
  const initiatives =
    useLive("entity.list", { type: "initiative", brief: true, limit: 200 }).data?.items ?? [];
  const plain = initiatives
    .filter(({ project }) => !project)
    .map(({ id, title }) => ({ value: id, label: title }));

  const create = () =>
    submit(async () => {
      const { id } = await call("project.save", {
        ...(initiative ? { id: initiative } : draft),
        dev_owner: devOwner,
      });
      discard();
      closeDialog();
      navigate(projectPath(id));
    });
  return (
    <Dialog title="New project">
      <Form onSubmit={create} error={error}>
        {!initiative && (
          <>
            <Field
              first
              required
              label="Name"
              value={draft.title}
              set={(title) => setDraft({ ...draft, title })}
            />
            <Field
              label="What it is for"
              rows={3}
              value={draft.body}
              set={(body) => setDraft({ ...draft, body })}
            />
          </>
        )}
        <div className="fields">
          <Captioned caption="Dev owner">
            <Select label="Dev owner" {...members(devOwner)} onChange={setDevOwner} />
          </Captioned>
          {plain.length > 0 && (
            <Captioned caption="Made from an initiative">
              <Select
                label="Made from an initiative"
                value={initiative}
                choices={[{ value: "", label: "None: start afresh" }, ...plain]}
                onChange={setInitiative}
              />
            </Captioned>
          )}
        </div>
        <footer className="inline">
          <Button type="submit" look="primary" disabled={busy}>
            {initiative ? "Make it a project" : "Create project"}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
