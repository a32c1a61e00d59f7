import type { MouseEvent, ReactNode } from "react";
import { desktop } from "../lib/desktop";
import { safeHref } from "../lib/links";

/** Links to an address that someone else wrote, or shows plain text if it is not a safe one. */
export function ExternalLink({ to, children }: { to: string; children?: ReactNode }) {
  const href = safeHref(to);
  if (!href) return children ?? to;

  const openOutsideWindow = (event: MouseEvent) => {
    const runtime = desktop();
    if (!runtime) return;
    event.preventDefault();
    runtime.BrowserOpenURL(href);
  };
  return (
    <a className="link" href={href} title={href} target="_blank" rel="noreferrer" onClick={openOutsideWindow}>
      {children ?? to}
    </a>
  );
}
