import "./overlays.css";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { createStore } from "../lib/store";
import { Boundary } from "./Boundary";
import { IconButton } from "./Button";
import { Broken } from "./states";

const shown = createStore<ReactNode>(null);

let lastKey = 0;

/** Shows an element that renders a `Dialog`. It starts afresh, even after one of its own kind. */
export const showDialog = (dialog: ReactNode) =>
  shown.set(
    <Boundary key={++lastKey} fallback={brokenDialog}>
      {dialog}
    </Boundary>,
  );

const brokenDialog = (error: Error) => (
  <Dialog title="Something went wrong">
    <Broken error={error} />
  </Dialog>
);

/** Closes through the browser, which hands the focus back to where it was. */
export function closeDialog() {
  document.querySelector("dialog")?.close();
  shown.set(null);
}

export const DialogHost = () => shown.useValue();

type Props = { title: string; className?: string; children: ReactNode };

/** A modal dialog. Focus starts on the element marked `data-autofocus`. */
export function Dialog({ title, className = "", children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={`dialog ${className}`} aria-label={title} onCancel={closeDialog}>
      <header className="inline">
        <h2 className="grow">{title}</h2>
        <IconButton icon={X} label="Close" shortcut="Esc" onClick={closeDialog} />
      </header>
      {children}
    </dialog>
  );
}
