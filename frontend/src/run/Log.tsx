import { useQuery } from "@tanstack/react-query";
import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { call } from "../api/client";
import { Button } from "../ui/Button";
import { Problem } from "../ui/states";
import { extend, offsetAfter, type Tail } from "./logTail";
import { Printout } from "./Printout";
import { liveMillis } from "./queries";

function useTail(id: string) {
  return useQuery<Tail>({
    queryKey: ["log", id],
    queryFn: async ({ client, queryKey, signal }) => {
      const tail = client.getQueryData<Tail>(queryKey);
      return extend(tail, await call("run.log", { id, offset: offsetAfter(tail) }, signal));
    },
    refetchInterval: ({ state }) => !state.data?.ended && liveMillis,
    gcTime: 0,
  });
}

/** The end of a run's output, which it follows unless the reader has scrolled up. */
export function Log({ id }: { id: string }) {
  const { data: tail, error } = useTail(id);
  const box = useRef<HTMLPreElement>(null);
  // Dropping old lines would move those being read, so the text stands still meanwhile.
  const [held, setHeld] = useState<string>();
  const text = held ?? tail?.text;

  useLayoutEffect(() => {
    if (text && held === undefined) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text, held]);

  return (
    <div className="log stack">
      {error && <Problem message={error.message} />}
      {tail?.cut && <p className="meta">The log is long, so only its end is shown.</p>}
      <Printout
        ref={box}
        label="Log"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          setHeld(scrollHeight - scrollTop - clientHeight > 24 ? text : undefined)
        }
      >
        {text || <span className="faint">{tail?.ended ? "It printed nothing." : "No output yet."}</span>}
      </Printout>
      {held !== undefined && (
        <Button icon={ArrowDown} onClick={() => setHeld(undefined)}>
          {tail?.ended ? "To the end" : "Follow"}
        </Button>
      )}
    </div>
  );
}
