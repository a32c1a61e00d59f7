import "./runs.css";
import { setParams, useParam } from "../../lib/url";
import { useScheduler } from "../../run/queries";
import { ViewTabs } from "../../ui/ViewTabs";
import { Screen } from "../Screen";
import { Now } from "./Now";
import { Routines } from "./Routines";
import { RunHistory } from "./RunHistory";
import { Spend } from "./Spend";
import { Triage, useTriage } from "./Triage";

const now = { value: "", label: "Now", View: Now };
export const views = [
  now,
  { value: "triage", label: "Triage", View: Triage },
  { value: "history", label: "History", View: RunHistory },
  { value: "spend", label: "Spend", View: Spend },
  { value: "routines", label: "Routines", View: Routines },
];

export function RunningCount() {
  const running = useScheduler().data?.running;
  return running ? <span className="badge quiet">{running}</span> : null;
}

export function RunsScreen() {
  const param = useParam("view");
  const toTriage = useTriage().rows?.filter((row) => row.entityId).length;
  const choices = views.map((view) =>
    view.value === "triage" && toTriage ? { ...view, label: `Triage (${toTriage})` } : view,
  );
  const { value, View } = views.find((view) => view.value === param) ?? now;
  const tabs = (
    <ViewTabs
      value={value}
      choices={choices}
      onChange={(view) => setParams({ view, open: "", status: "", task: "" })}
    />
  );
  return (
    <Screen title="Runs" tools={tabs}>
      <View />
    </Screen>
  );
}
