import { useState } from "react";
import { useSubmit } from "../../api/useSubmit";
import { Form } from "../../ui/Form";

/** The last line of a list, which adds to it. */
export function AddLine({ label, add }: { label: string; add: (text: string) => Promise<unknown> }) {
  const [text, setText] = useState("");
  const { submit, error } = useSubmit();
  const save = () =>
    submit(async () => {
      await add(text.trim());
      setText((typed) => (typed.startsWith(text) ? typed.slice(text.length) : typed));
    });
  return (
    <Form onSubmit={() => text.trim() && save()} error={error}>
      <input
        className="field quiet add-line"
        aria-label={label}
        placeholder={`${label}…`}
        dir="auto"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Form>
  );
}
