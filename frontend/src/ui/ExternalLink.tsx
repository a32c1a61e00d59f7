import type { MouseEvent, ReactNode } from "react";
import { browse, desktop } from "../lib/desktop";
import { safeHref } from "../lib/links";

/** Links to an address that someone else wrote, or shows plain text if it is not a safe one. */
export function ExternalLink({ to, children }: { to: string; children?: ReactNode }) {
  const href = safeHref(to);
  if (!href) return children ?? to;

  const openOutsideWindow = (event: MouseEvent) => {
    if (!desktop()) return;
    event.preventDefault();
    browse(href);
  };
  return (
    <a className="link" href={href} title={href} target="_blank" rel="noreferrer" onClick={openOutsideWindow}>
      {children ?? to}
    </a>
  );
}
