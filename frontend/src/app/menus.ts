import { useEffect, useEffectEvent } from "react";
import { useLocation } from "wouter";
import { call } from "../api/client";
import { useRefresh } from "../api/queries";
import { createWork } from "../entity/CreateDialog";
import { writeNote } from "../entity/NoteDialog";
import { obeyWindow } from "../lib/desktop";
import { attempt, toast } from "../ui/toast";
import { showHelp } from "./Help";

/** A menu works while a dialog is open, and must not replace what is being typed in it. */
const unlessInDialog = (open: () => void) => () => document.querySelector("dialog[open]") ?? open();

/** Gives the desktop window's menus (app/window/menu.go) their effect. */
export function useMenus() {
  const [, navigate] = useLocation();
  const refresh = useEffectEvent(useRefresh());
  useEffect(
    () =>
      obeyWindow({
        go: (path) => navigate(path),
        "new-task": unlessInDialog(createWork),
        "new-note": unlessInDialog(writeNote),
        help: unlessInDialog(showHelp),
        "stop-all": () =>
          attempt(async () => {
            await call("dispatch.stop", {});
            await refresh();
            toast("Everything is stopped");
          }),
      }),
    [navigate],
  );
}
