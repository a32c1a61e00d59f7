import { ArrowLeft, ArrowRight } from "lucide-react";
import { useActions } from "../lib/keys";
import type { Choice } from "./Select";
import { Tabs } from "./Tabs";

type Props = { value: string; choices: readonly Choice<string>[]; onChange: (value: string) => void };

/** A screen's views, which "[" and "]" step through. */
export function ViewTabs({ value, choices, onChange }: Props) {
  const index = choices.findIndex((choice) => choice.value === value);
  const step = (by: number) => () => onChange(choices.at((index + by) % choices.length)?.value ?? "");
  useActions("This screen", [
    { label: "Next view", key: "]", icon: ArrowRight, run: step(1) },
    { label: "Previous view", key: "[", icon: ArrowLeft, run: step(-1) },
  ]);
  return <Tabs label="View" value={value} choices={choices} onChange={onChange} />;
}
