import { modKey } from "../lib/keys";
import { Dialog, showDialog } from "../ui/Dialog";
import { screens } from "./screens";

type Shortcut = [action: string, ...keys: string[]];

const groups: Record<string, Shortcut[]> = {
  Move: [
    ["Next or previous", "j", "k"],
    ["Open", "Enter"],
    ["Close, or leave a field", "Esc"],
    ["Fold, unfold or change column", "h", "l"],
    ["Filter or search", "/"],
    ["This help", "?"],
  ],
  Act: [
    ["Create work", "c"],
    ["Write a note", "n"],
    ["Edit what is open", "e"],
    ["More actions on what is open", "."],
    ["Play", "p"],
    ["Archive work", "x"],
    ["Undo the last archive", "z"],
    ["Undo a change in Activity", "u"],
  ],
  "Go to": screens.map(({ name, key }) => [name, "g", key]),
  Board: [
    ["Move a card left or right", "Shift", "H", "L"],
    ["Move it down or up", "Shift", "J", "K"],
    ["Move it to the top or bottom", "Shift", "T", "B"],
    ["Mark it blocked", "b"],
  ],
  Projects: [
    ["Add a ticket or a version", "a"],
    ["Edit the vision", "e"],
    ["Previous or next view", "[", "]"],
  ],
  Pipeline: [
    ["New ticket", "a"],
    ["Previous or next stage", "[", "]"],
    ["Cards or graph", "t"],
    ["Ask for changes", "f"],
    ["Look for news now", "u"],
  ],
  "Next Up": [
    ["Select", "s"],
    ["Pin or unpin", "Shift", "P"],
    ["Move down or up", "Shift", "J", "K"],
    ["Move to the top or bottom", "Shift", "T", "B"],
    ["Remove or restore", "x"],
  ],
  Memory: [
    ["Pin or unpin a note", "p"],
    ["Go to the filters", "f"],
    ["Show in the graph", "v"],
    ["Open a node of the graph", "o"],
    ["Previous or next view", "[", "]"],
  ],
  Team: [
    ["Add someone", "a"],
    ["Add under who is open", "u"],
    ["Give feedback", "f"],
    ["Offboard", "x"],
    ["Profile, tasks and the other parts", "1–5"],
    ["Previous or next view", "[", "]"],
  ],
  Triage: [
    ["Retry a failed run", "p"],
    ["Dismiss it", "x"],
    ["Accept work in review", "a"],
  ],
  Decide: [
    ["Choose an option", "1–9"],
    ["Write a reply", "r"],
    ["Send", modKey, "Enter"],
  ],
};

export const showHelp = () => showDialog(<Help />);

function Help() {
  return (
    <Dialog title="Keyboard shortcuts">
      <div className="help">
        {Object.entries(groups).map(([title, shortcuts]) => (
          <section key={title} className="stack">
            <h3 className="meta">{title}</h3>
            {shortcuts.map(([action, ...keys]) => (
              <p key={action} className="inline">
                <span className="grow">{action}</span>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
