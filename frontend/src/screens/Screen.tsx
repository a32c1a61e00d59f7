import "./screen.css";
import type { ComponentType, ReactNode } from "react";
import type { Entity } from "../api/types.gen";
import { closePane } from "../entity/actions";
import { Pane } from "../entity/Pane";
import { SubjectActions } from "../entity/SubjectActions";
import { useKeys } from "../lib/keys";
import { useOpenId } from "../lib/url";
import { useSelectionScope } from "../ui/selection";

type Props = {
  title: string;
  tools?: ReactNode;
  filters?: ReactNode;
  onResolved?: (decision: Entity) => void;
  /** Replaces the pane, for a list of things that are not entities. */
  Details?: ComponentType<{ id: string }>;
  children: ReactNode;
};

/** The frame of every screen: a list, and beside it whichever entity the URL opens. */
export function Screen({ title, tools, filters, onResolved, Details, children }: Props) {
  const openId = useOpenId();
  useSelectionScope();

  useKeys({ Escape: closePane }, openId !== "");

  return (
    <div className={openId ? "screen split" : "screen"}>
      <title>{`${title} · orghub`}</title>
      <div className="screen-main">
        <header className="bar inline">
          <h1>{title}</h1>
          {tools}
        </header>
        {filters && <div className="bar inline">{filters}</div>}
        {children}
        <SubjectActions />
      </div>
      {openId && (Details ? <Details id={openId} /> : <Pane id={openId} onResolved={onResolved} />)}
    </div>
  );
}
