import "./settings.css";
import { lazy, Suspense } from "react";
import { setParams, useParam } from "../../lib/url";
import { ViewTabs } from "../../ui/ViewTabs";
import { Agents } from "../access/Agents";
import { OrgX } from "../cloud/OrgX";
import { Page } from "../Page";
import { Screen } from "../Screen";
import { Automation } from "./Automation";
import { Budgets } from "./Budgets";
import { Clients } from "./Clients";
import { Keys } from "./Keys";
import { Repositories } from "./Repositories";
import { Runtimes } from "./Runtimes";
import { Sentinels } from "./Sentinels";
import { Telemetry } from "./Telemetry";
import { Transfer } from "./Transfer";

const Desktop = lazy(() => import("./Desktop"));
const Integrations = lazy(() => import("../integrations/Integrations"));

const budgets = { value: "", label: "Budgets", View: Budgets };
export const views = [
  budgets,
  { value: "clients", label: "Clients", View: Clients },
  { value: "runtimes", label: "Runtimes", View: Runtimes },
  { value: "automation", label: "Automation", View: Automation },
  { value: "sentinels", label: "Sentinels", View: Sentinels },
  { value: "agents", label: "Agents", View: Agents },
  { value: "keys", label: "Keys", View: Keys },
  { value: "repositories", label: "Repositories", View: Repositories },
  { value: "transfer", label: "Import and export", View: Transfer },
  { value: "integrations", label: "Integrations", View: Integrations },
  { value: "orgx", label: "OrgX", View: OrgX },
  { value: "desktop", label: "Desktop", View: Desktop },
  { value: "telemetry", label: "Telemetry", View: Telemetry },
];

export function SettingsScreen() {
  const param = useParam("view");
  const { value, View } = views.find((view) => view.value === param) ?? budgets;
  return (
    <Screen title="Settings">
      <div className="settings">
        <ViewTabs value={value} choices={views} onChange={(view) => setParams({ view })} />
        <Page key={value}>
          <Suspense>
            <View />
          </Suspense>
        </Page>
      </div>
    </Screen>
  );
}
