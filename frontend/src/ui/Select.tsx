import "./controls.css";
import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";

export type Choice<Value extends string> = { value: Value; label: string; disabled?: boolean };

type Props<Value extends string> = {
  label: string;
  value: Value;
  choices: Choice<Value>[];
  onChange: (value: Value) => void;
  icon?: ReactNode;
  quiet?: boolean;
};

export function Select<Value extends string>({ label, value, choices, onChange, icon, quiet }: Props<Value>) {
  return (
    <span className="select">
      {icon && <span className="select-icon">{icon}</span>}
      <select
        className={quiet ? "field quiet" : "field"}
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {choices.map((choice) => (
          <option key={choice.value} value={choice.value} disabled={choice.disabled}>
            {choice.label}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden />
    </span>
  );
}
