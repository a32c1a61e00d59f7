import { FileText, Import, Keyboard, Plus, Undo2 } from "lucide-react";
import { Suspense, useEffect, useRef } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { createWork } from "../entity/CreateDialog";
import { writeNote } from "../entity/NoteDialog";
import { paletteKey, useActions, useKeys } from "../lib/keys";
import { useAttention } from "../screens/inbox/absence";
import { importMemory } from "../screens/welcome/importMemory";
import { Boundary } from "../ui/Boundary";
import { DialogHost } from "../ui/Dialog";
import { Broken } from "../ui/states";
import { Toasts } from "../ui/Toasts";
import { forgetUndos, undoLast } from "../ui/toast";
import { Banners } from "./Banners";
import { DeepLink } from "./DeepLink";
import { showHelp } from "./Help";
import { useMenus } from "./menus";
import { showPalette } from "./Palette";
import { Sidebar } from "./Sidebar";
import { screens } from "./screens";

export function Shell() {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useGlobalActions();
  useMenus();
  useAttention();
  useEffect(() => forgetUndos, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: on each new screen, Tab starts from its top
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
  }, [path]);

  return (
    <div className="shell">
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        <Banners />
        <Boundary key={path} fallback={(error) => <Broken error={error} />}>
          <Suspense>
            <Switch>
              {screens.map(({ path, View }) => (
                <Route key={path} path={path}>
                  <View />
                </Route>
              ))}
              <Route path="/e/:id">{({ id }) => <DeepLink id={id} />}</Route>
              <Redirect to="/inbox/" replace />
            </Switch>
          </Suspense>
        </Boundary>
      </main>
      <DialogHost />
      <Toasts />
    </div>
  );
}

function useGlobalActions() {
  const [, navigate] = useLocation();
  useActions("Go to", [
    ...screens.map(({ name, key, icon, path }) => ({
      label: name,
      key: `g ${key}`,
      icon,
      run: () => navigate(path),
    })),
    ...screens.flatMap(({ name, icon, path, views = [] }) =>
      views.map(({ label, value }) => ({
        label: `${name}: ${label}`,
        icon,
        sought: true,
        run: () => navigate(value ? `${path}?view=${value}` : path),
      })),
    ),
  ]);
  useActions("Anywhere", [
    { label: "Find anything", key: paletteKey, run: showPalette },
    { label: "New task or other work…", key: "c", icon: Plus, run: createWork },
    { label: "New note…", key: "n", icon: FileText, run: writeNote },
    { label: "Import memory…", icon: Import, run: importMemory },
    { label: "Undo", key: "z", icon: Undo2, run: undoLast },
    { label: "Keyboard shortcuts", key: "?", icon: Keyboard, run: showHelp },
  ]);
  useKeys({ "Mod+z": undoLast, "g i": () => navigate("/inbox/") });
}
