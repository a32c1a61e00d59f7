/** Apart from the screen, so that the palette can list them without loading it. */
export const teamViews = [
  { value: "", label: "Members" },
  { value: "mission", label: "Mission" },
  { value: "loops", label: "Loops" },
  { value: "files", label: "Files" },
  { value: "suite", label: "Suite" },
  { value: "models", label: "Tiers and cache" },
] as const;
