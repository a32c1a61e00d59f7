import "./controls.css";
import { Search } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { useActions } from "../lib/keys";
import { replaceParamsSoon, useParam } from "../lib/url";
import { focusList } from "./List";

/** The screen's search field. It keeps its text in the URL's `q`, and "/" focuses it. */
export function SearchBox({ label }: { label: string }) {
  const input = useRef<HTMLInputElement>(null);
  const query = useParam("q");
  const [typed, setTyped] = useState<string>();
  if (typed === query) setTyped(undefined); // The URL has caught up, and may now change by itself.

  function enter() {
    input.current?.focus();
    input.current?.select();
  }
  useActions("This screen", [{ label, key: "/", icon: Search, run: enter }]);

  function type(text: string) {
    setTyped(text);
    replaceParamsSoon({ q: text });
  }

  function moveToResults(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    event.preventDefault();
    focusList();
  }

  return (
    <search className="search">
      <Search aria-hidden />
      <input
        ref={input}
        className="field"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={typed ?? query}
        onChange={(event) => type(event.target.value)}
        onKeyDown={moveToResults}
      />
      <kbd aria-hidden>/</kbd>
    </search>
  );
}
