import type { ReactNode } from "react";

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <section className="section" aria-label={title}>
      <header className="inline">
        <h3 className="grow">{title}</h3>
        {action}
      </header>
      {children}
    </section>
  );
}
