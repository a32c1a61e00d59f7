import { Trash2 } from "lucide-react";
import { useState } from "react";
import { call, type Output } from "../../api/client";
import { useLive, useRefresh } from "../../api/queries";
import { useSubmit } from "../../api/useSubmit";
import { capitalize } from "../../lib/words";
import { Button, IconButton } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Pending } from "../../ui/states";
import { toast } from "../../ui/toast";

export type Key = Output<"key.list">["items"][number];

const providers: Record<string, string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  openrouter: "OpenRouter",
  hermes: "Hermes",
};

const sources: Record<Key["source"], string> = {
  keychain: "In the keychain",
  environment: "From the hub's environment",
  memory: "Held until the hub stops",
  none: "Not set",
};

export function Keys() {
  const { data, error } = useLive("key.list", {});
  if (!data) return <Pending error={error} />;
  return (
    <>
      <p className="faint">
        A key reaches only the runs that need it, and is never shown again. Without one, a runtime uses its
        own sign-in.
      </p>
      {data.keychain && <p className="card reason">{capitalize(data.keychain)}.</p>}
      <ul className="boxes">
        {data.items.map((key) => (
          <li key={key.name} aria-label={providers[key.name]}>
            <KeyLine {...key} title={providers[key.name] ?? key.name} />
          </li>
        ))}
      </ul>
    </>
  );
}

/** Sets or deletes one key. `called` is what its service calls it. */
export function KeyLine({
  name,
  source,
  title,
  called = `${title} key`,
}: Key & { title: string; called?: string }) {
  // Not a draft, which would put the key in the browser's storage.
  const [value, setValue] = useState("");
  const { submit, busy, error } = useSubmit();
  const refresh = useRefresh();
  const write = (change: () => Promise<unknown>, news: string) =>
    submit(async () => {
      await change();
      setValue("");
      await refresh();
      toast(news);
    });
  const stored = source === "keychain" || source === "memory";
  return (
    <Form
      error={error}
      onSubmit={() => write(() => call("key.set", { name, value: value.trim() }), "Key saved")}
    >
      <div className="inline">
        <div className="key-name">
          <p className="strong">{title}</p>
          <p className={source === "none" ? "meta" : "meta good"}>{sources[source]}</p>
        </div>
        <input
          required
          className="field grow"
          type="password"
          autoComplete="off"
          aria-label={`New ${called}`}
          placeholder={source === "none" ? "Paste a key" : "Paste a key to replace it"}
          value={value}
          onChange={(event) => setValue(event.target.value)}
        />
        <Button type="submit" disabled={busy || !value.trim()}>
          Save
        </Button>
        <IconButton
          icon={Trash2}
          label={`Delete the ${called}`}
          disabled={busy || !stored}
          onClick={() => write(() => call("key.delete", { name }), "Key deleted")}
        />
      </div>
    </Form>
  );
}
