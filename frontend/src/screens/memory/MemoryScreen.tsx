import "./memory.css";
import { Import, Plus } from "lucide-react";
import { lazy, Suspense } from "react";
import { writeNote } from "../../entity/NoteDialog";
import { setParams, useOpenId, useParam } from "../../lib/url";
import { Button, IconButton } from "../../ui/Button";
import { ViewTabs } from "../../ui/ViewTabs";
import { Screen } from "../Screen";
import { importMemory } from "../welcome/importMemory";
import { Brief } from "./Brief";
import { Duplicates } from "./Duplicates";
import { Records } from "./Records";

const records = { value: "", label: "Search", View: Records };
export const views = [
  records,
  { value: "graph", label: "Graph", View: lazy(async () => ({ default: (await import("./Graph")).Graph })) },
  { value: "duplicates", label: "Duplicates", View: Duplicates },
  { value: "brief", label: "Brief", View: Brief },
];

export function MemoryScreen() {
  const param = useParam("view");
  const openId = useOpenId();
  const current = views.find((view) => view.value === param) ?? records;

  const show = (view: string) =>
    setParams({ view, open: "", pair: "", ...(view === "graph" && openId && { around: openId }) });

  const tools = (
    <>
      <ViewTabs value={current.value} choices={views} onChange={show} />
      <span className="grow" />
      <IconButton icon={Import} label="Import memory" onClick={importMemory} />
      <Button icon={Plus} aria-label="New note" title="Write a note (n)" onClick={writeNote}>
        <span className="if-roomy">New note</span>
      </Button>
    </>
  );
  return (
    <Screen title="Memory" tools={tools}>
      <Suspense>
        <current.View />
      </Suspense>
    </Screen>
  );
}
