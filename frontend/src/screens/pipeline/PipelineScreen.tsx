import "./pipeline.css";
import { Plus, RefreshCw, Search, Workflow } from "lucide-react";
import { useMemo } from "react";
import { useLocation } from "wouter";
import { call, type Output } from "../../api/client";
import { useRefresh } from "../../api/queries";
import { labelOf, matcher } from "../../entity/kinds";
import { Pane } from "../../entity/Pane";
import { useActions } from "../../lib/keys";
import { setParams, useParam } from "../../lib/url";
import { Button, IconButton } from "../../ui/Button";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Pending } from "../../ui/states";
import { Tabs } from "../../ui/Tabs";
import { attempt, toast } from "../../ui/toast";
import { Screen } from "../Screen";
import { Drawer } from "./Drawer";
import { newTicket } from "./NewTicket";
import { usePipeline } from "./queries";
import { stageOf, stages, type Ticket } from "./stages";
import { Cards, ProcessGraph } from "./Tickets";
import { Vitals } from "./Vitals";

type Overview = Output<"pipeline.list">;

const views = [
  { value: "", label: "Cards" },
  { value: "graph", label: "Graph" },
];

const Details = ({ id }: { id: string }) => <Pane id={id} FlowDetails={Drawer} />;

export default function PipelineScreen() {
  const { data, error } = usePipeline();
  const inUse = data && (data.set_up || data.items.length > 0);
  return (
    <Screen title="Pipeline" tools={inUse && <Tools setUp={data.set_up} />} Details={Details}>
      {inUse ? <Tickets {...data} /> : data ? <FirstStep /> : <Pending error={error} />}
    </Screen>
  );
}

function Tools({ setUp }: { setUp: boolean }) {
  const view = useParam("view");
  const refresh = useRefresh();
  const poll = () =>
    attempt(async () => {
      await call("pipeline.poll", {}).finally(refresh);
      toast("Up to date");
    });
  useActions("This screen", [
    setUp && { label: "New ticket…", key: "a", run: newTicket },
    {
      label: view ? "Show cards" : "Show the graph",
      key: "t",
      run: () => setParams({ view: view ? "" : "graph" }),
    },
    { label: "Look for news now", key: "u", run: poll },
  ]);
  return (
    <>
      <Tabs label="View" value={view} choices={views} onChange={(view) => setParams({ view })} />
      <SearchBox label="Filter tickets" />
      <IconButton icon={RefreshCw} label="Look for news now" shortcut="u" onClick={poll} />
      {setUp ? (
        <Button icon={Plus} title="New ticket (a)" onClick={newTicket}>
          New ticket
        </Button>
      ) : (
        <SetUpButton />
      )}
    </>
  );
}

function SetUpButton() {
  const [, navigate] = useLocation();
  return (
    <Button look="primary" icon={Plus} onClick={() => navigate("/settings/?view=integrations")}>
      Add a repository
    </Button>
  );
}

function FirstStep() {
  return (
    <Empty icon={Workflow} title="From a ticket to a reviewed pull request">
      <p>Agents triage a ticket, change the code, mend failing checks and review it. You merge.</p>
      <SetUpButton />
    </Empty>
  );
}

function Tickets({ items, more, finished }: Overview) {
  const [view, stage, filter] = [useParam("view"), useParam("stage"), useParam("q")];
  const found = useMemo(() => {
    const matches = matcher(filter);
    return items.filter(({ task, parts = [] }) => matches(task) || parts.some(({ task }) => matches(task)));
  }, [items, filter]);
  const shown = useMemo(() => found.filter((ticket) => !stage || stageOf(ticket) === stage), [found, stage]);
  const View = view === "graph" ? ProcessGraph : Cards;
  return (
    <>
      <StageBar tickets={found} stage={stage} />
      <Vitals finished={finished} />
      {shown.length > 0 ? (
        <View key={`${stage} ${filter}`} tickets={shown} />
      ) : items.length > 0 ? (
        <Empty icon={Search} title="No ticket matches">
          <Button onClick={() => setParams({ q: "", stage: "" })}>Clear filters</Button>
        </Empty>
      ) : (
        <Empty icon={Workflow} title="No tickets yet">
          <p>Write one here, or label one in a tracker that you have connected.</p>
          <Button look="primary" icon={Plus} onClick={newTicket}>
            Write a ticket
          </Button>
        </Empty>
      )}
      {more && <p className="bar inline faint">Older open tickets are left out. Work lists them all.</p>}
    </>
  );
}

const stageFilters = ["", ...stages];

function StageBar({ tickets, stage }: { tickets: Ticket[]; stage: string }) {
  const byStage = Map.groupBy<string, Ticket>(tickets, stageOf).set("", tickets);
  const move = (by: number) => () =>
    setParams({ stage: stageFilters.at((stageFilters.indexOf(stage) + by) % stageFilters.length) ?? "" });
  useActions("This screen", [
    { label: "Next stage", key: "]", run: move(1) },
    { label: "Previous stage", key: "[", run: move(-1) },
  ]);
  return (
    <fieldset className="stage-bar" aria-label="Stage">
      {stageFilters.map((each) => {
        const total = byStage.get(each)?.length ?? 0;
        return (
          <button
            key={each}
            type="button"
            aria-pressed={each === stage}
            onClick={() => setParams({ stage: each })}
          >
            <span className="meta">{labelOf(each || "all")}</span>{" "}
            <span className={total > 0 ? "strong" : "faint"}>{total}</span>
          </button>
        );
      })}
    </fieldset>
  );
}
