import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from "react";
import { keyOf, paletteKey } from "../lib/keys";
import { closeDialog, Dialog } from "./Dialog";
import { Problem } from "./states";

export type Option = {
  id: string;
  label: string;
  /** The heading that it stands under. */
  group?: string;
  icon?: ReactNode;
  hint?: ReactNode;
  run: () => void;
};

/** The options in which every typed word begins a word, those that begin with the text first. */
export function matching<T extends { label: string }>(options: T[], typed: string) {
  const text = typed.trim().toLowerCase();
  const words = text.split(/\s+/);
  const begins = (label: string, word: string) =>
    // Some scripts put no spaces between words.
    /^\w/.test(word) ? ` ${label.replaceAll(/[("“/]/g, " ")}`.includes(` ${word}`) : label.includes(word);
  const leads = ({ label }: T) => Number(label.toLowerCase().startsWith(text));
  return options
    .filter(({ label }) => words.every((word) => begins(label.toLowerCase(), word)))
    .sort((a, b) => leads(b) - leads(a));
}

type Props = {
  title: string;
  placeholder: string;
  typed: string;
  onType: (text: string) => void;
  options: Option[];
  /** The options lag behind what was typed, so Enter waits for them. */
  stale?: boolean;
  error?: Error | null;
};

/** A dialog in which one option is found by typing and chosen with Enter. */
export function Picker({ title, placeholder, typed, onType, options, stale, error }: Props) {
  const id = useId();
  const [chosenId, setChosenId] = useState<string>();
  const [entered, setEntered] = useState(false);
  const cursor = Math.max(
    options.findIndex((option) => option.id === chosenId),
    0,
  );
  const current = options[cursor];

  useEffect(() => {
    document.getElementById(`${id}-${cursor}`)?.scrollIntoView({ block: "nearest" });
  }, [id, cursor]);
  useEffect(() => {
    if (!entered || stale) return;
    setEntered(false);
    if (!error) pick(current);
  });

  function press(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setChosenId(options.at((cursor + step) % options.length)?.id);
    else if (event.key === "Enter" && stale) setEntered(true);
    else if (event.key === "Enter") pick(current);
    else if (keyOf(event.nativeEvent) === paletteKey) closeDialog();
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={title} className="picker">
      <input
        data-autofocus
        role="combobox"
        aria-expanded={options.length > 0}
        aria-controls={id}
        aria-activedescendant={current && `${id}-${cursor}`}
        aria-label="Find"
        placeholder={placeholder}
        dir="auto"
        autoComplete="off"
        spellCheck={false}
        value={typed}
        onChange={(event) => {
          onType(event.target.value);
          setChosenId(undefined);
          setEntered(false);
        }}
        onKeyDown={press}
      />
      <div id={id} role="listbox" aria-label="Found" tabIndex={-1} hidden={options.length === 0}>
        {options.map((option, index) => [
          option.group !== options[index - 1]?.group && (
            <p key={`before ${option.id}`} className="meta clip" aria-hidden>
              {option.group}
            </p>
          ),
          <button
            key={option.id}
            id={`${id}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === cursor}
            className="candidate inline"
            onPointerMove={({ movementX, movementY }) => (movementX || movementY) && setChosenId(option.id)}
            onClick={() => pick(option)}
          >
            <span className="picker-icon" aria-hidden>
              {option.icon}
            </span>
            <span className="clip grow" dir="auto">
              {option.label}
            </span>
            {option.hint}
          </button>,
        ])}
      </div>
      {options.length === 0 && !stale && !error && <p className="faint">Nothing found.</p>}
      {error && <Problem message={error.message} />}
    </Dialog>
  );
}

function pick(option: Option | undefined) {
  if (!option) return;
  closeDialog();
  option.run();
}

type ChooserProps = { title: string; placeholder?: string; options: Option[] };

/** A picker among options that are all at hand. */
export function Chooser({ title, placeholder = "Type to filter", options }: ChooserProps) {
  const [typed, setTyped] = useState("");
  return <Picker {...{ title, placeholder, typed }} onType={setTyped} options={matching(options, typed)} />;
}
