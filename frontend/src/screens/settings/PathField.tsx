import "./path.css";
import { useId } from "react";
import { call } from "../../api/client";
import { useLive } from "../../api/queries";
import { Field } from "../../ui/Field";

type Props = { label: string; placeholder: string; value: string; set: (text: string) => void };

/** A path on the hub's computer, which completes as it is typed. Give its text to `absolute`. */
export function PathField({ value, ...props }: Props) {
  const list = useId();
  const { data } = useLive("path.complete", { text: value }, { enabled: value !== "", keepPrevious: true });
  return (
    <>
      <Field list={list} value={value} {...props} />
      <datalist id={list}>
        {data?.choices.map((choice) => (
          <option key={choice} value={choice} />
        ))}
      </datalist>
    </>
  );
}

export async function absolute(text: string) {
  if (!text.trim()) throw new Error("Give a path first.");
  return (await call("path.complete", { text })).path;
}
