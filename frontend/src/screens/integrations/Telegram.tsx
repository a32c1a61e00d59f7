import { Send } from "lucide-react";
import { call, type Output } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { useDraft } from "../../lib/draft";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { Pending } from "../../ui/states";
import { toast } from "../../ui/toast";
import { displayName } from "../team/roster";
import { Integration } from "./Integration";

type Settings = Output<"topics.get">;

export function Telegram() {
  const { data: settings, error } = useLive("topics.get", {});
  if (!settings) return <Pending error={error} />;
  return (
    <Integration
      name="Telegram"
      icon={Send}
      about="Each approved version gets a topic in your group, with its kickoff, moves, handoffs and summary. The group needs Topics switched on, and the bot must be an admin that may manage them."
      keyName="telegram"
      keyTitle="Bot token"
      configured={settings.group !== ""}
      test={async () => `The bot can make topics in “${(await call("topics.test", {})).title}”.`}
    >
      <Group stored={settings} />
    </Integration>
  );
}

function Group({ stored }: { stored: Settings }) {
  const [edited, edit, discard] = useDraft<Settings | null>("telegram", null);
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const members = useLive("team.list", {}).data?.members ?? [];
  const { group, usernames = {} } = edited ?? stored;

  const save = () =>
    submit(async () => {
      const given = Object.entries(usernames).filter(([, username]) => username.trim());
      await call("topics.set", { group, usernames: Object.fromEntries(given) });
      await refresh();
      discard();
      toast("Telegram settings saved");
    });
  return (
    <Form aria-label="Telegram group" error="" onSubmit={() => edited && save()}>
      <Field
        label="Group"
        placeholder="Its id, such as -1001234567890, or its @name"
        value={group}
        set={(group) => edit({ group, usernames })}
      />
      {members.length > 0 && (
        <details>
          <summary className="faint">Usernames, so that a kickoff can mention a project's owners</summary>
          <div className="fields">
            {members.map(({ entity }) => (
              <Field
                key={entity.id}
                label={displayName(entity)}
                placeholder="@username"
                value={usernames[entity.title.toLowerCase()]}
                set={(name) =>
                  edit({ group, usernames: { ...usernames, [entity.title.toLowerCase()]: name } })
                }
              />
            ))}
          </div>
        </details>
      )}
      {edited && <SaveBar changed busy={busy} error={error} onDiscard={discard} />}
    </Form>
  );
}
