import { desktop } from "../lib/desktop";
import { attempt, toast } from "./toast";

export function copyText(text: string) {
  attempt(async () => {
    await (desktop()?.ClipboardSetText(text) ?? navigator.clipboard.writeText(text));
    toast("Copied");
  });
}
