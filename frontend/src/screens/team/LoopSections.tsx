import "./changes.css";
import { Plus, RotateCcw, Trash2 } from "lucide-react";
import type { Output } from "../../api/client";
import { Section } from "../../entity/Section";
import { Button, IconButton } from "../../ui/Button";
import { Check, Field } from "../../ui/Field";

type Part = Output<"loop.preview">["defaults"][number];
type Props = { defaults: Part[]; own: Part[]; set: (own: Part[]) => void };

/** The sections of a loop's prompt. An override holds only what differs, so the rest follows the built-in one. */
export function LoopSections({ defaults, own, set }: Props) {
  const rows = [
    ...defaults.map((builtIn) => ({ id: builtIn.id, builtIn })),
    ...own
      .filter(({ id }) => !defaults.some((builtIn) => builtIn.id === id))
      .map(({ id }) => ({ id, builtIn: undefined })),
  ];
  const add = () =>
    set([...own, { id: crypto.randomUUID(), label: "New section", enabled: true, order: 100 }]);
  return (
    <Section
      title="Sections of the prompt"
      action={<IconButton icon={Plus} label="Add a section" onClick={add} />}
    >
      <ul className="boxes changes">
        {rows.map(({ id, builtIn }) => {
          const override = own.find((part) => part.id === id);
          const part = { id, enabled: true, order: 0, ...override };
          const change = (edit: Partial<Part>) =>
            set(
              override
                ? own.with(own.indexOf(override), { ...part, ...edit })
                : [...own, { ...part, ...edit }],
            );
          const state = !part.enabled
            ? "Off"
            : !builtIn
              ? "Added"
              : part.content !== undefined || part.label
                ? "Changed"
                : "";
          return (
            <li key={id}>
              <details>
                <summary className="inline">
                  <span className="clip grow">{part.label || builtIn?.label || "Untitled"}</span>
                  <span className={part.enabled ? "meta accent" : "meta"}>{state}</span>
                </summary>
                <div className="stack loop-section">
                  {!builtIn && (
                    <Field label="Heading" value={part.label} set={(label) => change({ label })} />
                  )}
                  <Field
                    label={`Text, in which \${agentName} and \${agentId} are filled in`}
                    rows={6}
                    placeholder={builtIn?.content}
                    value={part.content ?? builtIn?.content}
                    set={(content) => change({ content })}
                  />
                  <div className="inline">
                    <Check checked={part.enabled} set={(enabled) => change({ enabled })}>
                      In the prompt
                    </Check>
                    <span className="grow" />
                    <Button
                      look="ghost"
                      icon={builtIn ? RotateCcw : Trash2}
                      disabled={!override}
                      onClick={() => set(own.filter((other) => other !== override))}
                    >
                      {builtIn ? "Reset" : "Remove"}
                    </Button>
                  </div>
                </div>
              </details>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
