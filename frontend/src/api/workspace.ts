import { createStore } from "../lib/store";

const storageKey = "orghub.workspace";

/** The workspace that every call goes to. Empty means the caller's own. */
export const workspaceId = createStore("");

export const rememberedWorkspace = () => localStorage.getItem(storageKey);

export function switchWorkspace(id: string) {
  localStorage.setItem(storageKey, id);
  workspaceId.set(id);
}
