import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Entity } from "../api/types.gen";
import { urlWith } from "../lib/url";
import { EntityIcon } from "./icons";
import { titleOf } from "./kinds";

/** Opens an entity in the detail pane of the current screen. */
export function EntityLink({ entity, children }: { entity: Entity; children?: ReactNode }) {
  return (
    // "~" tells the router that the path already includes the base.
    <Link className="entity-link inline" href={`~${urlWith({ open: entity.id })}`}>
      <EntityIcon entity={entity} />
      <EntityName entity={entity} />
      {children}
    </Link>
  );
}

export function EntityName({ entity }: { entity: Pick<Entity, "type" | "title" | "number"> }) {
  return (
    <>
      {entity.number ? <span className="meta">#{entity.number}</span> : null}
      <span className="clip" dir="auto" title={entity.title}>
        {titleOf(entity)}
      </span>
    </>
  );
}
