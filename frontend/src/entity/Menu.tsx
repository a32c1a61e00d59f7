import { Ellipsis } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { type Action, currentActions, useActions } from "../lib/keys";
import { IconButton } from "../ui/Button";
import { Keys } from "../ui/Keys";

/** The actions on what is open. "." opens it. */
export function Menu() {
  const [items, setItems] = useState<Action[]>();
  const open = items !== undefined;
  const show = () =>
    setItems(currentActions().filter(({ group, sought }) => group === "This item" && !sought));
  const opener = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  useActions("This item", [{ label: "More actions", key: ".", icon: Ellipsis, sought: true, run: show }]);
  useEffect(() => {
    if (open) menu.current?.querySelector("button")?.focus();
  }, [open]);

  function close() {
    opener.current?.focus();
    setItems(undefined);
  }

  function walk(event: KeyboardEvent) {
    const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
    if (!step && event.key !== "Escape") {
      // Any other key is a shortcut, which the menu has done its part to teach.
      if (event.key.length === 1 && event.key !== " ") close();
      return;
    }
    event.preventDefault();
    if (!step) return close();
    const buttons = [...event.currentTarget.querySelectorAll("button")];
    buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus();
  }

  return (
    <div className="menu-anchor">
      <IconButton
        ref={opener}
        icon={Ellipsis}
        label="More actions"
        shortcut="."
        aria-haspopup="menu"
        aria-expanded={open}
        onMouseDown={keepFocus}
        onClick={() => (open ? close() : show())}
      />
      {items && (
        <div
          ref={menu}
          className="menu"
          role="menu"
          aria-label="More actions"
          onKeyDown={walk}
          onMouseDown={keepFocus}
          onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || setItems(undefined)}
        >
          {items.map(({ icon: Icon, label, key, run }) => (
            <button
              key={label}
              type="button"
              role="menuitem"
              className="candidate inline"
              onClick={() => {
                close();
                run();
              }}
            >
              {Icon && <Icon aria-hidden />}
              <span className="clip grow">{label}</span>
              <span aria-hidden>
                <Keys binding={key} />
              </span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

// WebKit gives a pressed button no focus, so the menu would close before the click.
const keepFocus = (event: { preventDefault: () => void }) => event.preventDefault();
