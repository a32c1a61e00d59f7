import "./states.css";
import { CircleAlert, type LucideIcon } from "lucide-react";
import { createElement, type ReactNode } from "react";
import { hasStatus } from "../api/client";
import { plainly } from "../lib/words";
import { Button } from "./Button";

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
      <Refusal message={message} />
    </p>
  );
}

/** The hub's own words, in which a command stands between backticks. */
export function Refusal({ message }: { message: string }) {
  const parts = plainly(message).split(/`([^`]+)`/);
  return createElement(
    "span",
    null,
    ...parts.map((part, i) => (i % 2 ? createElement("code", null, part) : part)),
  );
}

/** Stands in for a part that failed to draw, most often because its script could not be fetched. */
export function Broken({ error }: { error: Error }) {
  return (
    <div role="alert" className="empty stack">
      <CircleAlert aria-hidden />
      <h2>This could not be shown</h2>
      <p>Check that orghub is running, then reload.</p>
      <p className="meta">{error.message}</p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </div>
  );
}

/** Stands in for data that has not arrived, or says why it will not. */
export function Pending({ error }: { error: Error | null }) {
  // What is not allowed here, as in the demo, is no failure.
  if (error && hasStatus(error, 403)) {
    return (
      <p className="card reason faint">
        <Refusal message={error.message} />
      </p>
    );
  }
  return (
    <div className="empty stack">
      {error ? <Problem message={error.message} /> : <p className="loading">Loading…</p>}
    </div>
  );
}
