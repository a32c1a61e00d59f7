import { Plus, X } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { flushSync } from "react-dom";
import { capitalize } from "../lib/words";
import { Button, IconButton } from "./Button";

type Props<Line> = {
  noun: string;
  lines: Line[];
  set: (lines: Line[]) => void;
  /** The fields of a line that its text and its box stand for. */
  text: keyof Line;
  tick: keyof Line & string;
  blank: Line;
};

/** Edits lines that each have a box to tick. Enter adds another. */
export function Checklist<Line>({ noun, lines, set, text, tick, blank }: Props<Line>) {
  const list = useRef<HTMLFieldSetElement>(null);
  function add() {
    flushSync(() => set([...lines, blank]));
    list.current?.querySelectorAll<HTMLElement>(".field")[lines.length]?.focus();
  }
  function addOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    add();
  }
  return (
    <fieldset ref={list} className="stack wide" aria-label={`${capitalize(noun)}s`}>
      <span className="meta" aria-hidden>
        {capitalize(noun)}s
      </span>
      {lines.map((line, index) => {
        const name = `${capitalize(noun)} ${index + 1}`;
        return (
          <div key={name} className="inline">
            <input
              type="checkbox"
              aria-label={`${name} is ${tick}`}
              checked={Boolean(line[tick])}
              onChange={({ target }) => set(lines.with(index, { ...line, [tick]: target.checked }))}
            />
            <input
              className="field"
              aria-label={name}
              dir="auto"
              value={String(line[text])}
              onChange={({ target }) => set(lines.with(index, { ...line, [text]: target.value }))}
              onKeyDown={addOnEnter}
            />
            <IconButton
              icon={X}
              label={`Remove ${name.toLowerCase()}`}
              onClick={() => set(lines.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <div>
        <Button icon={Plus} onClick={add}>
          Add {noun}
        </Button>
      </div>
    </fieldset>
  );
}
