import type { ReactNode } from "react";
import { modKey } from "../lib/keys";
import { Button } from "./Button";
import { Problem } from "./states";

type Props = { changed: boolean; busy: boolean; error: string; onDiscard: () => void; children?: ReactNode };

export function SaveBar({ changed, busy, error, onDiscard, children }: Props) {
  return (
    <footer className="save-bar stack">
      {changed && error && <Problem message={error} />}
      <div className="inline">
        <Button type="submit" look="primary" title={`${modKey}+Enter`} disabled={busy || !changed}>
          Save
        </Button>
        {changed && <Button onClick={onDiscard}>Discard</Button>}
        <span className="faint grow">{changed && "Unsaved changes"}</span>
        {children}
      </div>
    </footer>
  );
}
