import { FlaskConical } from "lucide-react";
import { useLive } from "../api/queries";

/** Marks every screen of `orghub demo`. */
export function DemoBanner() {
  if (!useLive("hub.status", {}).data?.demo) return null;
  return (
    <p className="banner inline">
      <FlaskConical aria-hidden />
      <span>
        <span className="strong">Demo.</span> The company, its runs and its costs are made up. Try anything:
        nothing is kept.
      </span>
    </p>
  );
}
