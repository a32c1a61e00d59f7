declare global {
  interface Window {
    /** What Wails adds inside the desktop window. app/window.go is the other end of its events. */
    runtime?: {
      ClipboardSetText(text: string): Promise<boolean>;
      EventsEmit(event: "ready" | "browse", argument?: string): void;
      EventsOn(event: "command", listener: (command: string, argument: string) => void): () => void;
    };
  }
}

export const desktop = () => window.runtime;

/** Opens an address in the real browser, or in a new tab of it. */
export function browse(href: string) {
  const runtime = desktop();
  if (runtime) runtime.EventsEmit("browse", href);
  else window.open(href, "_blank", "noreferrer");
}

/** Runs what the window's menus and notifications ask for, until the result is called. */
export function obeyWindow(commands: Record<string, (argument: string) => void>) {
  const runtime = desktop();
  if (!runtime) return;
  const stop = runtime.EventsOn("command", (command, argument) => commands[command]?.(argument));
  runtime.EventsEmit("ready");
  return stop;
}
