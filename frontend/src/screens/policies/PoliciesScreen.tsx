import "./policies.css";
import { useLive } from "../../api/queries";
import { setParams, useParam } from "../../lib/url";
import { Pending } from "../../ui/states";
import { ViewTabs } from "../../ui/ViewTabs";
import { Page } from "../Page";
import { Screen } from "../Screen";
import { Modules } from "./Modules";
import { Replay } from "./Replay";
import { RulesForm } from "./RulesForm";
import { VerdictPane, Verdicts } from "./Verdicts";

export const views = [
  { value: "", label: "Modules" },
  { value: "rules", label: "Built-in rules" },
  { value: "verdicts", label: "Verdicts" },
  { value: "replay", label: "Replay" },
];

export function PoliciesScreen() {
  const param = useParam("view");
  const view = views.some(({ value }) => value === param) ? param : "";
  const tabs = (
    <ViewTabs value={view} choices={views} onChange={(view) => setParams({ view, open: "", path: "" })} />
  );
  return (
    <Screen title="Policies" tools={tabs} Details={view === "verdicts" ? VerdictPane : undefined}>
      {view === "verdicts" ? <Verdicts /> : <Tuning view={view} />}
    </Screen>
  );
}

function Tuning({ view }: { view: string }) {
  // Timings and the end of compiling make no entry in the log.
  const { data, error } = useLive("policy.list", {}, { pollMillis: 2000 });
  if (!data) return <Pending error={error} />;
  return (
    <Page key={view}>
      {view === "" && <Modules modules={data.modules} dir={data.dir} />}
      {view === "rules" && <RulesForm rules={data.rules} defaults={data.defaults} />}
      {view === "replay" && <Replay modules={data.modules} />}
    </Page>
  );
}
