import { useEffect, useState } from "react";
import { formatDuration } from "./usage";

/** The time between two moments, or a ticking clock while there is no second one. */
export function Elapsed({ from, to }: { from: string; to?: string }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (to) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [to]);
  return formatDuration((to ? Date.parse(to) : now) - Date.parse(from));
}
