import { TriangleAlert, UserMinus, UserPlus, X } from "lucide-react";
import { useEffect } from "react";
import { Pane } from "../../entity/Pane";
import { useActions } from "../../lib/keys";
import { closeEntity, setParams, useParam } from "../../lib/url";
import { Age } from "../../ui/Age";
import { Button, IconButton } from "../../ui/Button";
import { Tabs } from "../../ui/Tabs";
import { addMember } from "./AddDialog";
import { Feedback } from "./Feedback";
import { Guide } from "./Guide";
import { LoopForm } from "./LoopForm";
import { offboard } from "./OffboardDialog";
import { ProfileForm } from "./ProfileForm";
import { displayName, mayLead, type Organisation, roleOf, roles, type Standing, useTeam } from "./roster";
import { Tasks } from "./Tasks";
import { Avatar, doingOf, Health, loadOf, qualityOf, useSpend } from "./Vitals";

/** A member of the team, or any other entity that a link in their pane opens. */
export function MemberPane({ id }: { id: string }) {
  const { data: org } = useTeam();
  // The chart is no list, to which the screen would hand the focus back.
  useEffect(
    () => () => {
      const card = document.querySelector<HTMLElement>(`.member-card[data-id="${CSS.escape(id)}"]`);
      requestAnimationFrame(() => document.querySelector(".pane") || card?.focus());
    },
    [id],
  );
  if (!org) return null;
  const standing = org.members.find(({ entity }) => entity.id === id);
  return standing ? <Member key={id} standing={standing} org={org} /> : <Pane id={id} />;
}

function Member({ standing, org }: { standing: Standing; org: Organisation }) {
  const { entity, warning, tier } = standing;
  const { layer, human } = entity.member ?? {};
  const parts = [
    { value: "", label: "Profile" },
    { value: "tasks", label: "Tasks" },
    { value: "feedback", label: "Feedback" },
    ...(human
      ? []
      : [
          { value: "guide", label: "ORG.md" },
          { value: "loop", label: "Loop" },
        ]),
  ];
  const param = useParam("part");
  const part = parts.some(({ value }) => value === param) ? param : "";
  const show = (part: string) => setParams({ part }, { replace: true });
  const enter = (part: string) => () => {
    show(part);
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".pane [data-autofocus]")?.focus());
  };
  useActions("This item", [
    ...parts.map(({ value, label }, index) => ({
      label: `Show: ${label}`,
      key: `${index + 1}`,
      run: () => show(value),
    })),
    { label: "Edit the profile", key: "e", run: enter("") },
    { label: "Give feedback", key: "f", run: enter("feedback") },
    mayLead(entity) && { label: "Add someone under them…", key: "u", run: () => addMember(entity) },
    { label: "Offboard…", key: "x", run: () => offboard(entity) },
  ]);

  const facts = [
    roleOf(entity),
    layer && (roleOf(entity) === roles[layer] ? layer : `${layer} ${roles[layer].toLowerCase()}`),
    tier && `tier ${tier}`,
  ];
  return (
    <section className="pane" aria-label="Details">
      <header className="bar inline">
        <span className="faint clip grow">{entity.title}</span>
        {mayLead(entity) && (
          <Button
            look="ghost"
            icon={UserPlus}
            title="Add an agent under this one (u)"
            onClick={() => addMember(entity)}
          >
            Add under
          </Button>
        )}
        <Button look="ghost" icon={UserMinus} title="Offboard (x)" onClick={() => offboard(entity)}>
          Offboard…
        </Button>
        <IconButton icon={X} label="Close details" shortcut="Esc" onClick={closeEntity} />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="pane-body" tabIndex={0} data-scrolls>
        <div className="details member">
          <div>
            <div className="title inline">
              <Avatar member={entity} />
              <h2 className="grow" dir="auto">
                {displayName(entity)}
              </h2>
              <Health standing={standing} />
            </div>
            <p className="faint reason">{facts.filter(Boolean).join(" · ")}</p>
            <p className="reason">{doingOf(standing)}</p>
          </div>
          {warning && (
            <p className="caution">
              <TriangleAlert aria-hidden />
              {warning}. Choose a cheaper model, or move them up.
            </p>
          )}
          <Figures standing={standing} />
          <div>
            <Tabs label="About them" value={part} choices={parts} onChange={show} />
          </div>
          {part === "" && <ProfileForm member={entity} members={org.members} />}
          {part === "tasks" && <Tasks name={entity.title} />}
          {part === "feedback" && <Feedback member={entity} values={org.values} />}
          {part === "loop" && <LoopForm member={entity} />}
          {part === "guide" && <Guide name={entity.title} />}
        </div>
      </div>
    </section>
  );
}

function Figures({ standing }: { standing: Standing }) {
  const spent = useSpend()(standing.entity);
  const figures = {
    Tasks: loadOf(standing) || "None",
    Quality: qualityOf(standing) || "Not scored",
    "Spent today": spent || "No runs",
    "Last seen": standing.last_at ? <Age at={standing.last_at} /> : "Not yet",
  };
  return (
    <dl className="member-figures card">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt className="meta">{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}
