import { lazy } from "react";

export const FirstSteps = lazy(() => import("../welcome/Welcome"));
