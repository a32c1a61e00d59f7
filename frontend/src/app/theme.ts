import { createStore } from "../lib/store";

export const themes = ["system", "light", "dark"] as const;
export type Theme = (typeof themes)[number];

const storageKey = "orghub.theme";

export const theme = createStore<Theme>(
  themes.find((name) => name === localStorage.getItem(storageKey)) ?? "system",
);

export function applyTheme() {
  document.documentElement.dataset.theme = theme.get();
}

export function chooseTheme(name: Theme) {
  localStorage.setItem(storageKey, name);
  theme.set(name);
  applyTheme();
}
