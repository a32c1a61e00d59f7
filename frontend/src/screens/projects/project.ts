import { call, type Input, type Output } from "../../api/client";
import type { Entity } from "../../api/types.gen";
import { setParams } from "../../lib/url";

export type Overview = Output<"project.get">;
export type VersionView = Overview["versions"][number];
export type ProjectEdit = Omit<Input<"project.save">, "id">;

/** Shows a view of the project, without what belongs to the view being left. */
export const showView = (view: string, filters = {}) =>
  setParams({ view, open: "", component: "", version: "", assignee: "", ...filters });

export const saveProject = ({ id }: Entity, edit: ProjectEdit) => call("project.save", { id, ...edit });

/** Such as "v0.10". */
export function versionName({ version }: Entity) {
  const name = version?.name ?? "";
  return /^\d/.test(name) ? `v${name}` : name;
}

/** A version with no title of its own is titled by its name, which need not be said twice. */
export const versionTitle = (milestone: Entity) =>
  [versionName(milestone), milestone.version?.name].includes(milestone.title) ? "" : milestone.title;
