import "./overlays.css";
import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useKeys } from "../lib/keys";
import { capitalize } from "../lib/words";
import { Button, IconButton } from "./Button";
import { attempt, dismiss, type Toast, toasts } from "./toast";

function undo(toast: Toast | undefined) {
  if (!toast?.undo) return;
  dismiss(toast.id);
  attempt(toast.undo);
}

export function Toasts() {
  const shown = toasts.useValue();
  useKeys({ z: () => undo(shown.findLast((toast) => toast.undo)) });
  return (
    <div className="toasts stack" role="status">
      {shown.map((toast) => (
        <div key={toast.id} className="toast inline">
          {toast.failed ? (
            <CircleAlert className="bad" aria-hidden />
          ) : (
            <CircleCheck className="good" aria-hidden />
          )}
          <span className="grow">{capitalize(toast.message)}</span>
          {toast.undo && (
            <Button onClick={() => undo(toast)}>
              Undo <kbd aria-hidden>z</kbd>
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast.id)} />
        </div>
      ))}
    </div>
  );
}
