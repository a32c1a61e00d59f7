import { currentActions } from "../lib/keys";
import { Dialog, showDialog } from "../ui/Dialog";
import { Keys } from "../ui/Keys";

/** What holds in every list and form. The rest is read from the actions on offer. */
const moving = [
  { label: "Next", key: "j" },
  { label: "Previous", key: "k" },
  { label: "Fold, or go left", key: "h" },
  { label: "Unfold, or go right", key: "l" },
  { label: "Open, then enter the details", key: "Enter" },
  { label: "Close, or leave a field", key: "Escape" },
  { label: "Select a range", key: "Shift+ArrowDown" },
  { label: "Send a form", key: "Mod+Enter" },
].map((line) => ({ ...line, group: "Move" }));

export const showHelp = () =>
  showDialog(<Help lines={[...moving, ...currentActions().filter(({ key }) => key)]} />);

function Help({ lines }: { lines: { label: string; key?: string; group: string }[] }) {
  return (
    <Dialog title="Keyboard shortcuts">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className="help" tabIndex={0} data-autofocus>
        <div>
          {[...Map.groupBy(lines, ({ group }) => group)].map(([group, shortcuts]) => (
            <section key={group} className="stack">
              <h3 className="meta">{group}</h3>
              {shortcuts.map(({ label, key }) => (
                <p key={label} className="inline">
                  <span className="grow clip">{label}</span>
                  <Keys binding={key} />
                </p>
              ))}
            </section>
          ))}
        </div>
      </div>
      <p className="meta">These work here and now. Other screens and open items have more.</p>
    </Dialog>
  );
}
