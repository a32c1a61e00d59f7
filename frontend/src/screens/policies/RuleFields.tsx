// biome-ignore-all lint/suspicious/noArrayIndexKey: a row's name is being typed, so only its place is stable
import { Plus, X } from "lucide-react";
import type { ComponentProps } from "react";
import { choicesOf } from "../../entity/kinds";
import { Button, IconButton } from "../../ui/Button";
import { Select } from "../../ui/Select";
import type { RulesDraft } from "./rules";

type Props<Name extends keyof RulesDraft> = {
  rule: RulesDraft[Name];
  set: (change: Partial<RulesDraft[Name]>) => void;
};

type FieldProps = Omit<ComponentProps<"input">, "onChange"> & { label: string; set: (text: string) => void };

function Field({ label, set, ...props }: FieldProps) {
  return (
    <input
      className="field"
      aria-label={label}
      required
      onChange={(event) => set(event.target.value)}
      {...props}
    />
  );
}

const whole = { type: "number", min: 1 };
const score = { type: "number", min: 0, max: 5, step: "any" };
const tiers = choicesOf<RulesDraft["routing"]["fallback"]>(["opus", "sonnet", "local"]);

export function RateFields({ rule, set }: Props<"rate">) {
  return (
    <div className="inline wrap">
      At most
      <Field
        {...whole}
        label="Runs an hour in the workspace"
        value={rule.workspace}
        set={(workspace) => set({ workspace })}
      />
      runs an hour in the workspace, and
      <Field
        {...whole}
        label="Runs an hour in one domain"
        value={rule.domain}
        set={(domain) => set({ domain })}
      />
      in one domain.
    </div>
  );
}

export function QualityFields({ rule, set }: Props<"quality">) {
  const { domains } = rule;
  return (
    <>
      <div className="inline wrap">
        After
        <Field {...whole} label="Scores needed" value={rule.scores} set={(scores) => set({ scores })} />
        scores, ask me if the average is below
        <Field {...score} label="Quality bar" value={rule.bar} set={(bar) => set({ bar })} />
        out of 5.
      </div>
      <div className="domain-bars">
        {domains.map((domain, index) => {
          const edit = (change: Partial<typeof domain>) =>
            set({ domains: domains.with(index, { ...domain, ...change }) });
          return (
            <div key={index} className="inline">
              <Field
                label={`Domain ${index + 1}`}
                placeholder="Domain"
                value={domain.name}
                set={(name) => edit({ name })}
              />
              <Field
                {...score}
                label={`Bar for ${domain.name}`}
                value={domain.bar}
                set={(bar) => edit({ bar })}
              />
              <IconButton
                icon={X}
                label={`Remove the bar for ${domain.name}`}
                onClick={() => set({ domains: domains.toSpliced(index, 1) })}
              />
            </div>
          );
        })}
      </div>
      <div>
        <Button
          look="ghost"
          icon={Plus}
          onClick={() => set({ domains: [...domains, { name: "", bar: rule.bar }] })}
        >
          Give a domain its own bar
        </Button>
      </div>
    </>
  );
}

export function RoutingFields({ rule, set }: Props<"routing">) {
  const { classes, fallback } = rule;
  return (
    <>
      {classes.map((sort, index) => {
        const edit = (change: Partial<typeof sort>) =>
          set({ classes: classes.with(index, { ...sort, ...change }) });
        return (
          <div key={index} className="work-class">
            <Field
              label={`Sort of work ${index + 1}`}
              placeholder="Name"
              value={sort.name}
              set={(name) => edit({ name })}
            />
            <Select
              label={`Tier for ${sort.name}`}
              value={sort.tier}
              choices={tiers}
              onChange={(tier) => edit({ tier })}
            />
            <textarea
              className="field"
              aria-label={`Words for ${sort.name}`}
              placeholder="Words, separated by commas"
              required
              value={sort.words}
              onChange={(event) => edit({ words: event.target.value })}
            />
            <IconButton
              icon={X}
              label={`Remove ${sort.name}`}
              onClick={() => set({ classes: classes.toSpliced(index, 1) })}
            />
          </div>
        );
      })}
      <div className="inline wrap">
        Anything else goes to
        <Select
          label="Tier for anything else"
          value={fallback}
          choices={tiers}
          onChange={(fallback) => set({ fallback })}
        />
        <span className="grow" />
        <Button
          look="ghost"
          icon={Plus}
          onClick={() => set({ classes: [...classes, { name: "", tier: fallback, words: "" }] })}
        >
          Add a sort of work
        </Button>
      </div>
    </>
  );
}
