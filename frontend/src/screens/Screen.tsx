import "./screen.css";
import type { ReactNode } from "react";
import type { Entity } from "../api/types.gen";
import { Pane } from "../entity/Pane";
import { useKeys } from "../lib/keys";
import { closeEntity, useOpenId } from "../lib/url";
import { focusList } from "../ui/List";

type Props = {
  title: string;
  tools?: ReactNode;
  filters?: ReactNode;
  onResolved?: (decision: Entity) => void;
  children: ReactNode;
};

/** The frame of every screen: a list, and beside it whichever entity the URL opens. */
export function Screen({ title, tools, filters, onResolved, children }: Props) {
  const openId = useOpenId();

  function backToList() {
    closeEntity();
    // In a narrow window the list is hidden until the pane has gone.
    requestAnimationFrame(focusList);
  }
  useKeys({ Escape: backToList }, openId !== "");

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
      </div>
      {openId && <Pane id={openId} onResolved={onResolved} />}
    </div>
  );
}
