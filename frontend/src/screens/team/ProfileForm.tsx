import { call, type Input } from "../../api/client";
import { useRefresh } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import { useSubmit } from "../../api/useSubmit";
import { useDraft } from "../../lib/draft";
import { Captioned, Check, Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { type Choice, Select } from "../../ui/Select";
import { toast } from "../../ui/toast";
import { bossChoices, type Standing } from "./roster";

type Saved = Input<"team.save">;
type Runtime = NonNullable<Saved["runtime"]> | "";

/** What the form holds, in which lists are text. */
type Profile = Omit<Saved, "runtime" | "may_delegate_to" | "fallbacks"> & {
  runtime: Runtime;
  delegates: string;
  fallbacks: string;
};

const runtimes: Choice<Runtime>[] = [
  { value: "", label: "The default" },
  { value: "claude", label: "Claude Code" },
  { value: "codex", label: "Codex" },
  { value: "openclaw", label: "OpenClaw" },
  { value: "hermes", label: "Hermes" },
];

function profileOf({ title, body, domain, runtime = "", member = {} }: Entity): Profile {
  const { layer: _layer, config: _config, may_delegate_to = [], fallbacks = [], ...said } = member;
  const lists = { delegates: may_delegate_to.join(", "), fallbacks: fallbacks.join(", ") };
  return { ...said, ...lists, name: title, description: body, domain, runtime: runtime as Runtime };
}

const split = (names: string) => names.split(",").flatMap((name) => name.trim() || []);

function inputOf({ runtime, delegates, fallbacks, ...rest }: Profile): Saved {
  return {
    ...rest,
    runtime: runtime || undefined,
    may_delegate_to: split(delegates),
    fallbacks: split(fallbacks),
  };
}

export function ProfileForm({ member, members }: { member: Entity; members: Standing[] }) {
  // Only edits are held, so that saving keeps what has been changed elsewhere meanwhile.
  const [edits, setEdits, discard] = useDraft<Partial<Profile>>(`member.${member.id}`, {});
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const stored = profileOf(member);
  const draft = { ...stored, ...edits };
  const changed = Object.entries(edits).some(
    ([key, value]) => (value || "") !== (stored[key as keyof Profile] || ""),
  );
  const set = (change: Partial<Profile>) => setEdits({ ...edits, ...change });
  const text = (key: keyof Profile) => ({
    value: draft[key] as string | undefined,
    set: (value: string) => set({ [key]: value }),
  });

  const save = () =>
    submit(async () => {
      const { revision } = await call("team.save", { ...inputOf(draft), if_revision: member.revision });
      await refresh();
      discard();
      toast("Profile saved", {
        undo: () => call("team.save", { ...inputOf(stored), if_revision: revision }),
      });
    });

  const bosses = bossChoices(members, member.title);
  // A config can put an agent under one that the form would not offer.
  if (stored.reports_to && !bosses.some(({ value }) => value === stored.reports_to)) {
    bosses.push({ value: stored.reports_to, label: stored.reports_to });
  }
  const underTheTop = members.some(
    ({ entity }) => entity.title === draft.reports_to && entity.member?.layer === "L0",
  );
  return (
    <Form aria-label="Profile" error="" onSubmit={() => changed && save()}>
      <div className="fields">
        <Field first label="Display name" placeholder={member.title} {...text("display_name")} />
        <Field label="Emoji" {...text("emoji")} />
        <Field label="Title" {...text("job_title")} />
        <Field label="Domain" {...text("domain")} />
        <Field label="Description" rows={2} {...text("description")} />
        <Field label="Owns" rows={2} placeholder="What they decide alone" {...text("owns")} />
        <Field label="Defers" rows={2} placeholder="What they leave to others" {...text("defers")} />
        <Field label="Context" rows={2} placeholder="What they should always know" {...text("context")} />
        <Check checked={draft.qa} set={(qa) => set({ qa })}>
          QA: tests others' work
        </Check>
        {!draft.human && (
          <>
            <Captioned caption="Reports to">
              <Select
                label="Reports to"
                value={draft.reports_to ?? ""}
                choices={bosses}
                onChange={(reports_to) => set({ reports_to })}
              />
            </Captioned>
            <Field
              label="Also may delegate to"
              placeholder="Names with commas, or *"
              {...text("delegates")}
            />
            {underTheTop && (
              <Check checked={draft.core} set={(core) => set({ core })}>
                A core agent, not a department's director
              </Check>
            )}
            <Captioned caption="Runtime">
              <Select
                label="Runtime"
                value={draft.runtime}
                choices={runtimes}
                onChange={(runtime) => set({ runtime })}
              />
            </Captioned>
            <Field label="Home folder" placeholder="A full path" {...text("home")} />
            <Field label="Model" placeholder="The runtime's own" {...text("model")} />
            <Field label="Fallback models" placeholder="Names with commas" {...text("fallbacks")} />
          </>
        )}
      </div>
      {member.member?.config && (
        <p className="meta reason">
          Defined in <code>{member.member.config}</code>. Edits here leave that file alone, and hold until the
          same setting changes there.
        </p>
      )}
      <SaveBar changed={changed} busy={busy} error={error} onDiscard={discard} />
    </Form>
  );
}
