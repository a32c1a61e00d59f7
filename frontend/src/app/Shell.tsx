import { Suspense } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { createWork } from "../entity/CreateDialog";
import { writeNote } from "../entity/NoteDialog";
import { useKeys } from "../lib/keys";
import { Boundary } from "../ui/Boundary";
import { DialogHost } from "../ui/Dialog";
import { Pending } from "../ui/states";
import { Toasts } from "../ui/Toasts";
import { Banners } from "./Banners";
import { DeepLink } from "./DeepLink";
import { showHelp } from "./Help";
import { useMenus } from "./menus";
import { Sidebar } from "./Sidebar";
import { screens } from "./screens";

export function Shell() {
  const [path, navigate] = useLocation();
  useMenus();
  useKeys({
    ...Object.fromEntries(screens.map((screen) => [`g ${screen.key}`, () => navigate(screen.path)])),
    c: createWork,
    n: writeNote,
    "?": showHelp,
  });
  return (
    <div className="shell">
      <Sidebar />
      <main>
        <Banners />
        <Boundary key={path} fallback={(error) => <Pending error={error} />}>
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
