import { Box, Check, ChevronsUpDown, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { call } from "../api/client";
import { useLive } from "../api/queries";
import { useSubmit } from "../api/useSubmit";
import { switchWorkspace, workspaceId } from "../api/workspace";
import { saveEdit } from "../entity/actions";
import { useActions } from "../lib/keys";
import { count } from "../lib/words";
import { Button } from "../ui/Button";
import { closeDialog, Dialog, showDialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Chooser } from "../ui/Picker";

/** Names the workspace, and switches, creates and renames. */
export function WorkspaceSwitcher() {
  const [path, navigate] = useLocation();
  const currentId = workspaceId.useValue();
  // What happens in another workspace does not move this one's log.
  const workspaces = useLive("workspace.list", { limit: 500 }, { pollMillis: 30_000 }).data?.items ?? [];
  const waiting = useLive("workspace.waiting", {}, { enabled: workspaces.length > 1, pollMillis: 10_000 });
  const current = workspaces.find(({ id }) => id === currentId);
  const waitingIn = (id: string) => waiting.data?.decisions[id] ?? 0;
  const elsewhere = workspaces.reduce((sum, { id }) => sum + (id === currentId ? 0 : waitingIn(id)), 0);

  function enter(id: string, screen = path) {
    if (id === currentId) return;
    navigate(screen); // The open entity and the filters belong to the workspace being left.
    switchWorkspace(id);
  }
  const add = async (title: string) =>
    enter((await call("entity.create", { type: "workspace", title })).id, "/inbox/");
  const rename = async (title: string) => current && saveEdit(current, { title });
  const chores = [
    {
      label: "New workspace…",
      icon: Plus,
      run: () => showDialog(<NameDialog title="New workspace" verb="Create" save={add} />),
    },
    {
      label: "Rename this workspace…",
      icon: Pencil,
      run: () =>
        showDialog(
          <NameDialog title="Rename this workspace" verb="Rename" name={current?.title} save={rename} />,
        ),
    },
  ];
  const choices = workspaces.toReversed().map(({ id, title }) => ({
    id,
    label: title,
    icon: id === currentId ? <Check /> : <Box />,
    hint: waitingIn(id) > 0 && (
      <span className="meta accent">{count(waitingIn(id), "decision")} waiting</span>
    ),
    run: () => enter(id, waitingIn(id) > 0 ? "/inbox/" : path),
  }));
  const options = [
    ...choices,
    ...chores.map(({ label, icon: Icon, run }) => ({ id: label, label, icon: <Icon />, run })),
  ];
  const choose = () => showDialog(<Chooser title="Workspaces" options={options} />);

  useActions("Anywhere", [
    { label: "Switch workspace…", key: "W", icon: Box, run: choose },
    ...chores,
    ...choices.map(
      ({ id, label, run }) =>
        id !== currentId && { label: `Switch to ${label}`, icon: Box, sought: true, run },
    ),
  ]);

  const news = elsewhere > 0 ? `, ${count(elsewhere, "decision")} waiting in others` : "";
  return (
    <button
      type="button"
      className="brand nav-link inline"
      aria-label={`Workspace: ${current?.title ?? ""}${news}`}
      aria-haspopup="dialog"
      title={`Switch workspace (Shift+W)${news}`}
      onClick={choose}
    >
      <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={20} height={20} />
      <span className="clip grow" dir="auto">
        {current?.title}
      </span>
      {elsewhere > 0 && <span className="badge">{elsewhere}</span>}
      <ChevronsUpDown aria-hidden />
    </button>
  );
}

type NameProps = { title: string; verb: string; name?: string; save: (name: string) => Promise<unknown> };

function NameDialog({ title, verb, name: initial = "", save }: NameProps) {
  const [name, setName] = useState(initial);
  const { submit, busy, error } = useSubmit();
  const send = () =>
    submit(async () => {
      await save(name.trim());
      closeDialog();
    });
  return (
    <Dialog title={title}>
      <Form onSubmit={send} error={error}>
        <Field first required label="Name" value={name} set={setName} />
        <footer className="inline">
          <span className="faint grow">Each workspace has its own work, memory and team.</span>
          <Button type="submit" look="primary" disabled={busy}>
            {verb}
          </Button>
        </footer>
      </Form>
    </Dialog>
  );
}
