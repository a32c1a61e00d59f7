import type { VersionView } from "./project";

export const isOpen = ({ milestone }: VersionView) =>
  milestone.version?.stage !== "shipped" && milestone.status !== "cancelled";

export const isApproved = ({ milestone: { version } }: VersionView) =>
  version?.approved === true || version?.stage === "current";

/** A horizon is the number of versions above the line. It cannot rise above those that have shipped. */
export function horizonOf(versions: VersionView[]) {
  const least = versions.some(isOpen) ? versions.findIndex(isOpen) : versions.length;
  const at = versions.findLastIndex((version) => isOpen(version) && isApproved(version)) + 1;
  return { least, at: Math.max(at, least) };
}

export const idsOf = (versions: VersionView[]) => versions.map(({ milestone }) => milestone.id);

/** The versions that moving the horizon would approve and revoke. */
export function changesAt(versions: VersionView[], horizon: number) {
  return {
    approve: idsOf(versions.slice(0, horizon).filter((version) => isOpen(version) && !isApproved(version))),
    revoke: idsOf(versions.slice(horizon).filter((version) => isOpen(version) && isApproved(version))),
  };
}
