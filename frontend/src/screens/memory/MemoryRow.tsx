import "./memory.css";
import { EntityName } from "../../entity/EntityLink";
import { EntityIcon } from "../../entity/icons";
import { labelOf, nameOf } from "../../entity/kinds";
import { Age } from "../../ui/Age";
import { type MemoryItem, snippetParts } from "./rows";

export function MemoryRow({ row }: { row: MemoryItem }) {
  const showStatus = row.type === "decision" || row.status === "superseded";
  return (
    <>
      <span className="row-icon">
        <EntityIcon entity={row} />
      </span>
      <div className="row-lines memory-lines">
        <div className="inline">
          <span className="inline grow strong">
            <EntityName entity={row} />
          </span>
          {showStatus && <span className="tag">{labelOf(row.status)}</span>}
          <span className="meta clip origin if-roomy" title={row.source}>
            {row.source?.split(/[\\/]/).at(-1) ?? nameOf(row.author)}
          </span>
          <Age at={row.at} />
        </div>
        {row.snippet && (
          <p className={"score" in row ? "meta snippet" : "meta clip"} dir="auto">
            {snippetParts(row.snippet, row.highlights).map(({ start, text, marked }) =>
              marked ? <mark key={start}>{text}</mark> : text,
            )}
          </p>
        )}
      </div>
    </>
  );
}
