import "./fields.css";
import { type ComponentProps, type ReactNode, useId } from "react";

type Props = Pick<ComponentProps<"input">, "placeholder" | "required" | "list" | "type" | "step"> & {
  label: string;
  value: string | undefined;
  set: (value: string) => void;
  /** Makes it a field of several lines. */
  rows?: number;
  first?: boolean;
};

export function Field({ label, value = "", set, rows, first, ...props }: Props) {
  const id = useId();
  const shared = { id, className: "field", dir: "auto", value, "data-autofocus": first, ...props };
  return (
    <div className={rows ? "labelled wide" : "labelled"}>
      <label className="meta" htmlFor={id}>
        {label}
      </label>
      {rows ? (
        <textarea rows={rows} onChange={({ target }) => set(target.value)} {...shared} />
      ) : (
        <input autoComplete="off" onChange={({ target }) => set(target.value)} {...shared} />
      )}
    </div>
  );
}

/** Shows the name of a control that already has one for screen readers. */
export function Captioned({ caption, children }: { caption: string; children: ReactNode }) {
  return (
    <div className="labelled">
      <span className="meta" aria-hidden>
        {caption}
      </span>
      {children}
    </div>
  );
}

type CheckProps = {
  checked: boolean | undefined;
  set: (on: boolean) => void;
  disabled?: boolean;
  children: ReactNode;
};

export function Check({ checked = false, set, disabled, children }: CheckProps) {
  return (
    <label className="inline wide">
      <input
        className="fixed"
        type="checkbox"
        checked={checked}
        disabled={disabled}
        onChange={({ target }) => set(target.checked)}
      />
      {children}
    </label>
  );
}
