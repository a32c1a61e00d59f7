import "./policy.css";
import { capitalize } from "../lib/words";
import { Outcome } from "./Outcome";
import { type Facts, flatten, formatMicros, type Step, settingsOf, shortHash, type Verdict } from "./rulings";

/** Every module's own answer, in the order they ran. */
export function Steps({ verdict }: { verdict: Verdict }) {
  return (
    <ol className="chain" aria-label="Each module's answer">
      {verdict.steps?.map((step) => (
        <StepLine key={step.module} step={step} />
      ))}
    </ol>
  );
}

function StepLine({ step: { module, hash, output, error, micros, shadow } }: { step: Step }) {
  const settings = settingsOf(output);
  const reason = error ?? output.reason;
  return (
    <li className="step">
      <Outcome outcome={error ? "failed" : (output.outcome ?? (settings ? "allow" : undefined))} />
      <div className="inline">
        <span className="strong clip">{module}</span>
        {shadow && <span className="tag roomy">Shadow: not obeyed</span>}
        {settings && <span className="tag roomy">{settings}</span>}
        <span className="meta trailing">
          <code title={hash}>{shortHash(hash)}</code> · {formatMicros(micros)}
        </span>
      </div>
      {reason && (
        <p className="faint" dir="auto">
          {capitalize(reason)}
        </p>
      )}
    </li>
  );
}

export function FactList({ facts: { abi, previous, ...facts } }: { facts: Facts }) {
  return (
    <dl className="fact-list">
      {flatten(facts).map(([path, value]) => (
        <div key={path}>
          <dt className="faint">
            <code>{path}</code>
          </dt>
          <dd dir="auto">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
