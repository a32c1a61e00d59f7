import type { LucideIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLive } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { capitalize } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Pending, Problem } from "../../ui/states";
import { type Key, KeyLine } from "../settings/Keys";

type Props = {
  name: string;
  icon: LucideIcon;
  about: string;
  keyName: Key["name"];
  /** What the service calls its key. */
  keyTitle: string;
  /** Whether all but the key has been set. */
  configured: boolean;
  /** Its test needs nothing but the key. */
  testsKeyAlone?: boolean;
  /** Calls the service, and says what it reached. */
  test: () => Promise<ReactNode>;
  children: ReactNode;
};

/** A service's card: whether it is on, a test, its key, then its own settings. */
export function Integration({
  name,
  icon: Icon,
  about,
  keyName,
  keyTitle,
  configured,
  testsKeyAlone,
  test,
  children,
}: Props) {
  const { data: keys, error: unread } = useLive("key.list", {});
  const { submit, busy, error } = useSubmit();
  const [reached, setReached] = useState<ReactNode>("");
  const key = keys?.services.find((service) => service.name === keyName);
  if (!keys || !key) return <Pending error={unread} />;

  const on = configured && key.source !== "none";
  const testable = testsKeyAlone ? key.source !== "none" : on;
  const runTest = () =>
    submit(async () => {
      setReached("");
      setReached(await test());
    });
  return (
    <section aria-label={name}>
      <ul className="boxes">
        <li className="stack">
          <div className="inline">
            <Icon aria-hidden />
            <h2>{name}</h2>
            <span className={on ? "meta grow good" : "meta grow"}>{on ? "On" : "Off"}</span>
            <Button disabled={busy || !testable} onClick={runTest}>
              {busy ? "Testing…" : "Test"}
            </Button>
          </div>
          <p className="faint">{about}</p>
          {testable && reached && (
            <p className="good reason" role="status">
              {reached}
            </p>
          )}
          {testable && error && <Problem message={error} />}
        </li>
        <li className="stack">
          <KeyLine {...key} title={keyTitle} called={`${name} ${keyTitle.toLowerCase()}`} />
          {keys.keychain && <p className="meta reason">{capitalize(keys.keychain)}.</p>}
        </li>
        <li>{children}</li>
      </ul>
    </section>
  );
}
