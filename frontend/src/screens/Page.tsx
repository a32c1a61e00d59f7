import type { ReactNode } from "react";

/** The body of a screen that is read or filled in, where others have a list. */
export function Page({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="page" tabIndex={0} data-scrolls>
      <div className="page-body">{children}</div>
    </div>
  );
}
