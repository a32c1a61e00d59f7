import { Copy } from "lucide-react";
import { IconButton } from "./Button";
import { copyText } from "./clipboard";

/** A line for the user's terminal. */
export function Command({ text }: { text: string }) {
  return (
    <div className="command inline">
      <code className="grow">{text}</code>
      <IconButton icon={Copy} label={`Copy ${text}`} onClick={() => copyText(text)} />
    </div>
  );
}
