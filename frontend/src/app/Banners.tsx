import { TriangleAlert, Unplug } from "lucide-react";
import { outage } from "../api/live";
import { useLive } from "../api/queries";
import { formatAge, formatTimeOfDay, useNow } from "../lib/time";
import { sentence } from "../lib/words";
import { StoppedBanner } from "../run/StopAll";
import { RequestsBanner } from "../screens/access/RequestsBanner";
import { ConnectionBanner } from "../screens/cloud/Indicator";
import { DemoBanner } from "./DemoBanner";

/** Trouble with the hub itself, shown above every screen. */
export function Banners() {
  const lost = outage.useValue();
  const now = useNow();
  // Health changes without a change in the log.
  const health = useLive("hub.status", {}, { pollMillis: 5000 }).data?.warnings ?? [];
  // The connection has a banner and a line in the sidebar of its own.
  const warnings = health.filter(({ code }) => code !== "cloud");
  return (
    <div aria-live="polite">
      {lost && (
        <p className="banner inline" title={lost.reason}>
          <Unplug className="warn" aria-hidden />
          <span>
            <span className="strong">Connection lost.</span> You are seeing data from{" "}
            {formatTimeOfDay(lost.since)} ({formatAge(lost.since, now)}). Reconnecting; check that orghub is
            running.
          </span>
        </p>
      )}
      <DemoBanner />
      <StoppedBanner />
      <ConnectionBanner />
      <RequestsBanner />
      {warnings.map(({ code, severity, message, remedy }) => (
        <p key={code} className="banner inline" data-severity={severity}>
          <TriangleAlert aria-hidden />
          <span>
            <span className="strong">{sentence(message)}</span> {sentence(remedy)}
          </span>
        </p>
      ))}
    </div>
  );
}
