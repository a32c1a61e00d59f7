import { Pin, PinOff } from "lucide-react";
import { togglePin } from "../../entity/actions";
import { EntityIcon } from "../../entity/icons";
import { labelOf, nameOf, titleOf } from "../../entity/kinds";
import { RuleTag } from "../../entity/NoteTags";
import { isCurrentNote } from "../../entity/notes";
import { capitalize } from "../../lib/words";
import { Age } from "../../ui/Age";
import { RowButton } from "../../ui/RowButton";
import { type MemoryItem, snippetParts, titleParts } from "./rows";

const marked = (parts: ReturnType<typeof snippetParts>) =>
  parts.map(({ start, text, marked }) => (marked ? <mark key={start}>{text}</mark> : text));

export function MemoryRow({ row }: { row: MemoryItem }) {
  const showStatus = row.type === "decision" || row.status === "superseded";
  const snippet = marked(snippetParts(row.snippet, row.highlights));
  return (
    <>
      <span className="row-icon">
        <EntityIcon entity={row} />
      </span>
      <div className="row-lines memory-lines">
        <div className="inline">
          <span className="inline grow strong">
            {row.number ? <span className="meta">#{row.number}</span> : null}
            <span className="clip" dir="auto" title={row.title || undefined}>
              {row.title || !row.snippet ? marked(titleParts(titleOf(row), row.why)) : snippet}
            </span>
          </span>
          {isCurrentNote(row) && (
            <span className="memory-pin">
              <RowButton
                icon={row.pinned ? PinOff : Pin}
                label={row.pinned ? "Unpin" : "Pin"}
                shortcut="p"
                onClick={() => togglePin(row)}
              />
            </span>
          )}
          {row.expired && <span className="tag">Expired</span>}
          {row.rule && isCurrentNote(row) && !row.expired && <RuleTag pinned={row.pinned} />}
          {showStatus && <span className="tag">{labelOf(row.status)}</span>}
          <span className="meta clip origin if-roomy" title={row.source}>
            {row.source?.split(/[\\/]/).at(-1) ?? nameOf(row.author)}
          </span>
          <span className="memory-age">
            <Age at={row.at} />
          </span>
        </div>
        {row.title && row.snippet && (
          <p className="snippet clip" dir="auto">
            {snippet}
          </p>
        )}
        {row.why && (
          <p className="meta clip" title={row.why.includes("~") ? "~ marks another spelling" : undefined}>
            {capitalize(row.why)}
          </p>
        )}
      </div>
    </>
  );
}
