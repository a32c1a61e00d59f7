import "./run.css";
import { OctagonX, Play } from "lucide-react";
import { call } from "../api/client";
import { useLive, useRefresh } from "../api/queries";
import { useSubmit } from "../api/useSubmit";
import { useActions } from "../lib/keys";
import { count } from "../lib/words";
import { Button } from "../ui/Button";
import { attempt } from "../ui/toast";
import { useScheduler } from "./queries";

/** At hand while anything runs or is queued. It gives way to the banner once the hub says it has stopped. */
export function StopAllButton() {
  const scheduler = useScheduler();
  const queued = useLive("run.list", { statuses: ["queued"], limit: 1 });
  const refresh = useRefresh();
  const { submit, busy, error } = useSubmit();
  const stop = () =>
    submit(async () => {
      await call("dispatch.stop", {});
      await refresh();
    });
  useActions("Anywhere", [!scheduler.data?.stopped && { label: "Stop all runs", icon: OctagonX, run: stop }]);

  // If the hub cannot say what is going on, something may be.
  const unknown = scheduler.isError || queued.isError;
  const going = unknown || scheduler.data?.running || queued.data?.items.length;
  if (!busy && !error && (scheduler.data?.stopped || !going)) return null;
  return (
    <div className="stop-all stack">
      {error && (
        <p className="bad" role="alert">
          Not stopped: {error}
        </p>
      )}
      <Button icon={OctagonX} title="Stop every run in every workspace" disabled={busy} onClick={stop}>
        {busy ? "Stopping…" : "Stop all"}
      </Button>
    </div>
  );
}

export function StoppedBanner() {
  const { data } = useScheduler();
  const refresh = useRefresh();
  if (!data?.stopped) return null;
  const resume = () =>
    attempt(async () => {
      await call("dispatch.resume", {});
      await refresh();
    });
  return (
    <p className="banner inline" data-severity="error">
      <OctagonX aria-hidden />
      {data.running > 0 ? (
        <span className="grow">
          <span className="strong">Stopping…</span> {count(data.running, "run")} still to end.
        </span>
      ) : (
        <span className="grow">
          <span className="strong">Everything is stopped.</span> No run starts until you resume, even after a
          restart.
        </span>
      )}
      <Button icon={Play} onClick={resume}>
        Resume all
      </Button>
    </p>
  );
}
