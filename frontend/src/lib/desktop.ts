declare global {
  interface Window {
    /** What Wails adds inside the desktop window. */
    runtime?: {
      BrowserOpenURL(url: string): void;
      ClipboardSetText(text: string): Promise<boolean>;
    };
  }
}

export const desktop = () => window.runtime;
