import type { ComponentProps } from "react";
import { submitOnModEnter } from "../lib/keys";
import { Problem } from "./states";

type Props = Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => void; error: string };

/** A form that Ctrl+Enter sends and that shows why the hub refused it. */
export function Form({ onSubmit, error, children, ...props }: Props) {
  return (
    <form
      className="stack"
      onKeyDown={submitOnModEnter}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      {...props}
    >
      {children}
      {error && <Problem message={error} />}
    </form>
  );
}
