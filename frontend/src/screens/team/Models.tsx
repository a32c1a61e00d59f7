import { ArrowUp, Plus, RotateCcw, X } from "lucide-react";
import { call } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { Section } from "../../entity/Section";
import { useDraft } from "../../lib/draft";
import { formatExact } from "../../lib/time";
import { count } from "../../lib/words";
import { Button, IconButton } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { SaveBar } from "../../ui/SaveBar";
import { Select } from "../../ui/Select";
import { Pending } from "../../ui/states";
import { attempt, toast } from "../../ui/toast";
import { Page } from "../Page";
import type { Organisation } from "./roster";

type Rules = Organisation["tiers"];

const tiers = ["Tier 1, strongest", "Tier 2", "Tier 3", "Tier 4, cheapest"].map((label, index) => ({
  value: String(index + 1),
  label,
}));

export function Models({ org }: { org: Organisation }) {
  return (
    <Page>
      <Section title="Shared cache of results">
        <Cache />
      </Section>
      <Section title="Model tiers">
        <Tiers stored={org.tiers} />
      </Section>
    </Page>
  );
}

function Cache() {
  // Looks at the cache are not in the hub's log.
  const { data, error } = useLive("cache.status", {}, { pollMillis: 5000 });
  if (!data) return <Pending error={error} />;
  const { entries, hits, misses, next_expiry } = data;
  const looks = hits + misses;
  return (
    <div className="tiles">
      <div className="card">
        <p className="figure">{count(entries, "live result")}</p>
        <p className="meta">
          {next_expiry
            ? `The next expires ${formatExact(new Date(next_expiry))}`
            : "Agents keep results here so that none is paid for twice"}
        </p>
      </div>
      <div className="card">
        <p className="figure">{looks ? `${Math.round((100 * hits) / looks)}% hit rate` : "No lookups"}</p>
        <p className="meta">
          {looks ? `${hits.toLocaleString()} of ${count(looks, "lookup")} in` : "In"} the last 24 hours
        </p>
      </div>
    </div>
  );
}

function Tiers({ stored }: { stored: Rules }) {
  const [edited, set, discard] = useDraft<Rules | null>("tiers", null);
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const rules = edited ?? stored;
  const changed = JSON.stringify(rules) !== JSON.stringify(stored);

  async function save(rules: Rules) {
    await call("team.tiers", { rules });
    await refresh();
    discard();
    toast("Tiers saved", { undo: () => call("team.tiers", { rules: stored }).then(refresh) });
  }

  return (
    <Form aria-label="Model tiers" error="" onSubmit={() => changed && submit(() => save(rules))}>
      <p className="faint">
        No agent may use a stronger tier than those above it. A model gets the tier of the first rule whose
        words are all in its name. The rules hold in every workspace.
      </p>
      {rules.map((rule, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a rule is known only by its place
        <div key={index} className="inline tier-rule">
          <input
            required
            className="field"
            aria-label={`Words of rule ${index + 1}`}
            value={rule.match}
            onChange={({ target }) => set(rules.with(index, { ...rule, match: target.value }))}
          />
          <Select
            label={`Tier of rule ${index + 1}`}
            value={String(rule.tier)}
            choices={tiers}
            onChange={(tier) => set(rules.with(index, { ...rule, tier: Number(tier) }))}
          />
          <IconButton
            icon={ArrowUp}
            label={`Move rule ${index + 1} up`}
            disabled={index === 0}
            onClick={() => set(rules.toSpliced(index, 1).toSpliced(index - 1, 0, rule))}
          />
          <IconButton
            icon={X}
            label={`Remove rule ${index + 1}`}
            onClick={() => set(rules.toSpliced(index, 1))}
          />
        </div>
      ))}
      <p>
        <Button icon={Plus} onClick={() => set([...rules, { match: "", tier: 2 }])}>
          Add a rule
        </Button>
      </p>
      <SaveBar changed={changed} busy={busy} error={error} onDiscard={discard}>
        <Button look="ghost" icon={RotateCcw} onClick={() => attempt(() => save([]))}>
          Use the defaults
        </Button>
      </SaveBar>
    </Form>
  );
}
