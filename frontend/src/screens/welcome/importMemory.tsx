import { lazy, Suspense } from "react";
import { showDialog } from "../../ui/Dialog";

const ImportDialog = lazy(() => import("./ImportDialog"));

export const importMemory = () =>
  showDialog(
    <Suspense>
      <ImportDialog />
    </Suspense>,
  );
