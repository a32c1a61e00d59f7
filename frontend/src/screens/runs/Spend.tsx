import { Link } from "wouter";
import { useLive } from "../../api/queries";
import { Section } from "../../entity/Section";
import { count } from "../../lib/words";
import { Meter } from "../../run/Meter";
import { useScheduler } from "../../run/queries";
import type { Account } from "../../run/runs";
import { formatTokens, formatUSD, spentOf } from "../../run/usage";
import { Pending } from "../../ui/states";
import { Page } from "../Page";
import { DayChart } from "./DayChart";

export function Spend() {
  const { data, error } = useLive("spend.report", {});
  const scheduler = useScheduler();
  const today = data?.days.at(-1);
  if (!data || !today || !scheduler.data) return <Pending error={error ?? scheduler.error} />;
  const { day_runs, day_tokens } = scheduler.data.settings.budgets;
  const edit = (
    <Link className="link" href="/settings/">
      Change budgets
    </Link>
  );
  return (
    <Page>
      <Section title="Today, in all workspaces" action={edit}>
        <div className="tiles">
          <div className="card stack">
            <p className="figure">
              {today.usd === 0 && today.unpriced_runs > 0 ? "Unpriced" : formatUSD(today.usd)}
              {today.usd > 0 && today.unpriced_runs > 0 && (
                <span className="meta"> + {today.unpriced_runs} unpriced</span>
              )}
            </p>
            <Meter used={today.usd} reserved={today.reserved_usd} limit={today.limit_usd} />
            <p className="meta">{limitOf(today)}</p>
          </div>
          <div className="card stack">
            <p className="figure">{count(today.runs, "run")}</p>
            <Meter used={today.runs} limit={day_runs} />
            <p className="meta">of {day_runs.toLocaleString()}</p>
          </div>
          <div className="card stack">
            <p className="figure">{formatTokens(today.tokens)}</p>
            <Meter used={today.tokens} limit={day_tokens} />
            <p className="meta">of {formatTokens(day_tokens)}</p>
          </div>
        </div>
      </Section>
      <Section title="By day">
        <DayChart days={data.days} limit={today.limit_usd} />
      </Section>
      <Accounts title="By agent, today" accounts={data.agents} none="No agent has run today." />
      <Accounts
        title="By initiative, for all time"
        accounts={data.initiatives}
        none="No initiative has had a run."
      />
    </Page>
  );
}

function limitOf({ usd, limit_usd, reserved_usd }: Account) {
  const held = reserved_usd > 0 ? `, ${formatUSD(reserved_usd)} held` : "";
  return `of ${formatUSD(limit_usd)}${usd >= limit_usd ? ", used up" : held}`;
}

function Accounts({ title, accounts, none }: { title: string; accounts: Account[]; none: string }) {
  return (
    <Section title={title}>
      {accounts.length === 0 ? (
        <p className="faint">{none}</p>
      ) : (
        <ul className="boxes">
          {accounts.map((account) => (
            <li key={account.id ?? account.name} className="stack">
              <div className="inline">
                <span className="clip strong" dir="auto">
                  {account.name}
                </span>
                <span className="meta if-roomy">
                  {count(account.runs, "run")} · {formatTokens(account.tokens)}
                </span>
                <span className="fixed trailing">{spentOf(account)}</span>
                <span className="meta">{limitOf(account)}</span>
              </div>
              <Meter used={account.usd} reserved={account.reserved_usd} limit={account.limit_usd} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
