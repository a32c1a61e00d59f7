import "./runs.css";
import { setParams, useParam } from "../../lib/url";
import { useScheduler } from "../../run/queries";
import { Tabs } from "../../ui/Tabs";
import { Screen } from "../Screen";
import { Now } from "./Now";
import { Routines } from "./Routines";
import { RunHistory } from "./RunHistory";
import { Spend } from "./Spend";
import { Triage, useTriage } from "./Triage";

export function RunningCount() {
  const running = useScheduler().data?.running;
  return running ? <span className="badge quiet">{running}</span> : null;
}

export function RunsScreen() {
  const param = useParam("view");
  const toTriage = useTriage().rows?.filter((row) => row.entityId).length;
  const now = { value: "", label: "Now", View: Now };
  const views = [
    now,
    { value: "triage", label: toTriage ? `Triage (${toTriage})` : "Triage", View: Triage },
    { value: "history", label: "History", View: RunHistory },
    { value: "spend", label: "Spend", View: Spend },
    { value: "routines", label: "Routines", View: Routines },
  ];
  const { value, View } = views.find((view) => view.value === param) ?? now;
  const tabs = (
    <Tabs
      label="View"
      value={value}
      choices={views}
      onChange={(view) => setParams({ view, open: "", status: "", task: "" })}
    />
  );
  return (
    <Screen title="Runs" tools={tabs}>
      <View />
    </Screen>
  );
}
