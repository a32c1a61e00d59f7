import { History, Search, Undo2 } from "lucide-react";
import { useMemo } from "react";
import { call } from "../../api/client";
import { useLivePages } from "../../api/queries";
import { describeChange, leadIn } from "../../entity/changes";
import { EntityName } from "../../entity/EntityLink";
import { TypeIcon } from "../../entity/icons";
import { nameOf } from "../../entity/kinds";
import { formatExact, formatTimeOfDay, useNow } from "../../lib/time";
import { setParams, useParam } from "../../lib/url";
import { count } from "../../lib/words";
import { Button } from "../../ui/Button";
import { List } from "../../ui/List";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Pending } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { Screen } from "../Screen";
import { RefusalLine } from "./RefusalLine";
import { type ActivityItem, activityRows, type ChangeItem } from "./rows";
import "./activity.css";

function undo(row: ActivityItem) {
  if ("heading" in row || !row.undoable) return;
  attempt(async () => {
    await call("change.undo", { seq: row.change.seq });
    toast("Undone");
  });
}

export function ActivityScreen() {
  const filter = useParam("q");
  const rollUps = useParam("rollups") !== "";
  const today = new Date(useNow()).setHours(0, 0, 0, 0);
  const { items, error, hasMore, loadMore } = useLivePages("change.list", { limit: 200 });
  const rows = useMemo(
    () => activityRows(items ?? [], filter, today, rollUps),
    [items, filter, today, rollUps],
  );
  const tools = (
    <>
      <SearchBox label="Filter" />
      <label
        className="inline fixed faint"
        title="Initiatives, workstreams and milestones following their tasks"
      >
        <input
          type="checkbox"
          checked={rollUps}
          onChange={() => setParams({ rollups: rollUps ? "" : "1" })}
        />
        Show roll-ups
      </label>
    </>
  );
  return (
    <Screen title="Activity" tools={tools}>
      {!items ? (
        <Pending error={error} />
      ) : rows.length > 0 ? (
        // A rare word would otherwise page through the whole log unasked.
        <List
          key={filter}
          label="Changes"
          rows={rows}
          actions={(row) => [
            "undoable" in row &&
              row.undoable && { label: "Undo this change", key: "u", icon: Undo2, run: () => undo(row) },
          ]}
          onNearEnd={filter ? undefined : loadMore}
        >
          {(row) => ("heading" in row ? row.heading : <ChangeLine row={row} />)}
        </List>
      ) : filter ? (
        <Empty icon={Search} title="No change matches" />
      ) : (
        <Empty icon={History} title="Nothing has happened yet">
          <p>Everything you and your agents change is recorded here.</p>
        </Empty>
      )}
      {filter && items && hasMore && (
        <p className="activity-more inline">
          <span className="faint grow">Looked through the latest {count(items.length, "change")}.</span>
          <Button onClick={loadMore}>Look further back</Button>
        </p>
      )}
    </Screen>
  );
}

function ChangeLine({ row }: { row: ChangeItem }) {
  const { change } = row;
  const sentence = describeChange(change);
  const at = new Date(change.at);
  return (
    <>
      <time className="meta change-time" dateTime={change.at} title={formatExact(at)}>
        {formatTimeOfDay(at)}
      </time>
      <TypeIcon type={change.type} />
      <span className="sentence grow">
        {change.type === "refusal" && change.action === "created" ? (
          <RefusalLine change={change} />
        ) : (
          <>
            <span className="strong">{nameOf(change.actor.name)}</span>{" "}
            <span className="faint">{leadIn(sentence)}</span> <EntityName entity={change} />{" "}
            {sentence.rest && <span className="faint">{sentence.rest}</span>}
          </>
        )}
      </span>
      {change.origin !== "local" && <span className="tag if-roomy">{change.origin}</span>}
      {row.undoable && (
        <Button
          look="ghost"
          icon={Undo2}
          tabIndex={-1}
          title="Undo this change (u)"
          onClick={(event) => {
            event.stopPropagation();
            undo(row);
          }}
        >
          Undo
        </Button>
      )}
    </>
  );
}
