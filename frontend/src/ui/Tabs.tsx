import { Button } from "./Button";
import type { Choice } from "./Select";

type Props<Value extends string> = {
  label: string;
  value: Value;
  choices: readonly Choice<Value>[];
  onChange: (value: Value) => void;
};

export function Tabs<Value extends string>({ label, value, choices, onChange }: Props<Value>) {
  return (
    <fieldset className="tabs" aria-label={label}>
      {choices.map((choice) => (
        <Button
          key={choice.value}
          look="ghost"
          aria-pressed={choice.value === value}
          onClick={() => onChange(choice.value)}
        >
          {choice.label}
        </Button>
      ))}
    </fieldset>
  );
}
