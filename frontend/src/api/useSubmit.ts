import { useRef, useState } from "react";
import { messageOf } from "./client";

/** Runs one write at a time for a form, keeping the hub's refusal to show beside the input. */
export function useSubmit() {
  const running = useRef(false);
  const [state, setState] = useState({ busy: false, error: "" });

  async function submit(write: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: "" });
    try {
      await write();
      setState({ busy: false, error: "" });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    } finally {
      running.current = false;
    }
  }

  return { ...state, submit };
}
