// biome-ignore-all lint/a11y/useFocusableInteractive: focus stays in the field, which names its active option
import { type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useLive } from "../api/queries";
import type { Entity } from "../api/types.gen";
import { displayName, roleOf } from "../screens/team/roster";
import { mentionAt } from "./mentions";

type Props = { label: string; placeholder: string; value: string; onChange: (text: string) => void };

const mostOffered = 6;

/** A text area that completes the names of teammates after an @. */
export function MentionField({ label, placeholder, value, onChange }: Props) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number>();
  const [cursor, setCursor] = useState(0);
  const mention = caret === undefined ? undefined : mentionAt(value, caret);
  const team = useLive("team.list", {}, { enabled: mention !== undefined }).data?.members ?? [];
  const fits = (name: string) => mention && name.toLowerCase().startsWith(mention.prefix);
  const offered = team
    .map(({ entity }) => entity)
    .filter((member) => fits(member.title) || fits(displayName(member)))
    .slice(0, mostOffered);
  const active = offered[cursor];

  function complete(member: Entity) {
    const head = `${value.slice(0, mention?.start)}@${member.title} `;
    flushSync(() => {
      onChange(head + value.slice(caret));
      setCaret(undefined);
    });
    field.current?.setSelectionRange(head.length, head.length);
  }

  function steer(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.key === "Shift") return;
    const step = (by: number) => () => setCursor((cursor + by + offered.length) % offered.length);
    const accept = () => active && complete(active);
    const close = () => setCaret(undefined);
    const action = { ArrowDown: step(1), ArrowUp: step(-1), Enter: accept, Tab: accept, Escape: close }[
      event.key
    ];
    if (!active || !action || event.ctrlKey || event.metaKey) return close();
    event.preventDefault();
    action();
  }

  return (
    <div className="menu-anchor stack">
      <textarea
        ref={field}
        className="field"
        aria-label={label}
        aria-autocomplete="list"
        aria-controls={active && id}
        aria-activedescendant={active && `${id}-${cursor}`}
        placeholder={placeholder}
        dir="auto"
        rows={2}
        value={value}
        onChange={({ target }) => {
          onChange(target.value);
          setCaret(target.selectionStart);
          setCursor(0);
        }}
        onKeyDown={steer}
        onBlur={() => setCaret(undefined)}
      />
      {active && (
        <div id={id} className="menu mentions" role="listbox" aria-label="Teammates">
          {offered.map((member, index) => (
            <div
              key={member.id}
              id={`${id}-${index}`}
              className="candidate inline"
              role="option"
              aria-selected={member === active}
              onMouseDown={(event) => {
                event.preventDefault();
                complete(member);
              }}
            >
              <span className="clip">{displayName(member)}</span>
              <span className="meta clip trailing">{roleOf(member)}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}
