import type { Output } from "../../api/client";
import { useLive } from "../../api/queries";
import type { Entity } from "../../api/types.gen";
import type { Choice } from "../../ui/Select";

export type Organisation = Output<"team.list">;
export type Standing = Organisation["members"][number];

/** Presence is not in the hub's log, so it is asked for while the page is visible. */
export const useTeam = () => useLive("team.list", {}, { pollMillis: 3000 });

export const displayName = (member: Entity) => member.member?.display_name || member.title;

export const sameName = (a: string | undefined, b: string) => a?.toLowerCase() === b.toLowerCase();

/** Whether an agent can have others under it. */
export const mayLead = ({ member }: Entity) => member?.layer !== undefined && member.layer !== "L5";

export const roles = {
  L0: "Orchestrator",
  "L1-C": "Core",
  "L1-D": "Department director",
  L2: "Manager",
  L3: "Specialist",
  L4: "Operator",
  L5: "Worker",
};

export function roleOf({ member, domain }: Entity) {
  if (member?.job_title || domain) return member?.job_title || domain;
  return member?.layer ? roles[member.layer] : member?.human ? "Person" : "Agent";
}

export function bossChoices(members: Standing[], except = ""): Choice<string>[] {
  const leaders = members.map(({ entity }) => entity).filter((e) => mayLead(e) && !sameName(e.title, except));
  return [
    { value: "", label: "Nobody (outside the tree)" },
    { value: "owner", label: "You (top of the tree)" },
    ...leaders.map((leader) => ({
      value: leader.title,
      label: `${displayName(leader)} · ${leader.member?.layer}`,
    })),
  ];
}

/** The team as the props of a select. A name that is no longer on it is still shown. */
export function useMemberChoices() {
  const members = useLive("team.list", {}).data?.members ?? [];
  return (name = "", nobody = "Nobody") => {
    const choices: Choice<string>[] = members.map(({ entity }) => ({
      value: entity.title,
      label: displayName(entity),
    }));
    const known = choices.find(({ value }) => sameName(name, value));
    if (name && !known) choices.push({ value: name, label: name });
    return { value: known?.value ?? name, choices: [{ value: "", label: nobody }, ...choices] };
  };
}
