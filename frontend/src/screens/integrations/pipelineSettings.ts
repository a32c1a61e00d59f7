import { call, type Output } from "../../api/client";
import { useRefresh } from "../../api/queries";

export type PipelineSettings = Output<"pipeline.settings">;
export type Repository = PipelineSettings["repositories"][number];

/** Changes some of the pipeline's settings. The hub only takes them whole, so the rest is read afresh. */
export function useConfigure() {
  const refresh = useRefresh();
  return async (change: (stored: PipelineSettings) => Partial<PipelineSettings>) => {
    const stored = await call("pipeline.settings", {});
    await call("pipeline.configure", { ...stored, ...change(stored) });
    await refresh();
  };
}

/** Reads names as people type a list of them. */
export const namesIn = (text: string) => [...new Set(text.split(/[\s,;]+/).filter(Boolean))];
