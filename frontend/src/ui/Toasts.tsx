import "./overlays.css";
import { CircleAlert, CircleCheck, Hourglass, X } from "lucide-react";
import { capitalize, plainly } from "../lib/words";
import { Button, IconButton } from "./Button";
import { dismiss, toasts, undoLast } from "./toast";

export function Toasts() {
  const shown = toasts.useValue();
  return (
    <div className="toasts stack" role="status">
      {shown.map((toast) => (
        <div key={toast.id} className="toast inline">
          {toast.failed ? (
            <CircleAlert className="bad" aria-hidden />
          ) : toast.busy ? (
            <Hourglass className="faint" aria-hidden />
          ) : (
            <CircleCheck className="good" aria-hidden />
          )}
          <span className="grow">{toast.failed ? plainly(toast.message) : capitalize(toast.message)}</span>
          {toast.undo && (
            <Button onClick={undoLast}>
              Undo <kbd aria-hidden>z</kbd>
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast.id)} />
        </div>
      ))}
    </div>
  );
}
