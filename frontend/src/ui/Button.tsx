import "./controls.css";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

type Props = ComponentProps<"button"> & { look?: "plain" | "primary" | "ghost"; icon?: LucideIcon };

export function Button({ look = "plain", icon: Icon, children, ...props }: Props) {
  return (
    <button type="button" className={`button ${look}`} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

type IconProps = ComponentProps<"button"> & { icon: LucideIcon; label: string; shortcut?: string };

export function IconButton({ icon: Icon, label, shortcut, ...props }: IconProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button type="button" className="button ghost square" aria-label={label} title={title} {...props}>
      <Icon aria-hidden />
    </button>
  );
}
