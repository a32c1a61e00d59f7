import type { LucideIcon } from "lucide-react";
import type { MouseEvent } from "react";
import { Button, IconButton } from "./Button";

type Props = { icon: LucideIcon; label: string; shortcut: string; worded?: boolean; onClick: () => void };

/** An action on a list's row. It is no stop for Tab, as the row's keys do the same. */
export function RowButton({ icon, label, shortcut, worded, onClick }: Props) {
  function click(event: MouseEvent) {
    event.stopPropagation();
    onClick();
  }
  if (!worded)
    return <IconButton tabIndex={-1} icon={icon} label={label} shortcut={shortcut} onClick={click} />;
  return (
    <Button tabIndex={-1} icon={icon} title={`${label} (${shortcut})`} onClick={click}>
      {label}
    </Button>
  );
}
