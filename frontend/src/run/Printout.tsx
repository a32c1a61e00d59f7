import type { ComponentProps } from "react";

/** Machine text in a box that scrolls by itself. */
export function Printout({ label, ...props }: ComponentProps<"pre"> & { label: string }) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a section would not keep the text's white space
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre className="printout" role="region" aria-label={label} tabIndex={0} data-scrolls {...props} />
  );
}
