import "./states.css";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { capitalize } from "../lib/words";

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}) {
  return (
    <div className="empty stack">
      <Icon aria-hidden />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problem({ message }: { message: string }) {
  return (
    <p className="problem" role="alert">
      <CircleAlert aria-hidden />
      {capitalize(message)}
    </p>
  );
}

/** Stands in for data that has not arrived, or says why it will not. */
export function Pending({ error }: { error: Error | null }) {
  return (
    <div className="empty stack">
      {error ? <Problem message={error.message} /> : <p className="loading">Loading…</p>}
    </div>
  );
}
