import type { Account, Job } from "./runs";

type Usage = Job["usage"];

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const formatUSD = (usd: number) => (usd > 0 && usd < 0.005 ? "<$0.01" : dollars.format(usd));

export const formatTokens = (tokens: number) => `${compact.format(tokens)} tokens`;

/** What counts against a budget, which cache reads do not. */
export const tokensOf = (usage: Usage) => usage.input_tokens + usage.output_tokens;

export const costOf = ({ cost_usd }: Usage) => (cost_usd === undefined ? "unpriced" : formatUSD(cost_usd));

/** An account's money, which never passes off unpriced runs as free. */
export function spentOf({ usd, unpriced_runs }: Pick<Account, "usd" | "unpriced_runs">) {
  if (unpriced_runs === 0) return formatUSD(usd);
  return usd === 0 ? `${unpriced_runs} unpriced` : `${formatUSD(usd)} + ${unpriced_runs} unpriced`;
}

export function formatDuration(millis: number) {
  const seconds = Math.max(0, Math.floor(millis / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
