import { setParams } from "../../lib/url";

export type Step = "organisation" | "team" | "project";

export const setupPath = (step: Step = "organisation") => `/inbox/?setup=${step}`;

/** Home shows the welcome only while the hub is empty, which its own steps put an end to. */
export const stayOnWelcome = () => setParams({ setup: "welcome" });
