import { createStore } from "../lib/store";

export const tokenKey = "orghub.token";

/** True once the hub has refused this page's credentials. */
export const signedOut = createStore(false);

/** Empty in the desktop window, whose proxy adds the owner's token. */
export function authorization(): Record<string, string> {
  const token = localStorage.getItem(tokenKey);
  return token ? { Authorization: `Bearer ${token}` } : {};
}

export const signInCode = () => new URLSearchParams(location.hash.slice(1)).get("code");

/** Trades the one-time code in the URL, if there is one, for a token. */
export async function redeemSignInCode() {
  const code = signInCode();
  if (!code) return;
  history.replaceState(null, "", location.pathname + location.search);
  const response = await fetch("/orgx/session", {
    method: "POST",
    headers: { Authorization: `Bearer ${code}` },
  });
  // A spent link is harmless if an earlier token still holds, which the first call will show.
  if (response.status === 401) return;
  if (!response.ok) throw new Error(`Signing in failed with status ${response.status}.`);
  const { token }: { token: string } = await response.json();
  localStorage.setItem(tokenKey, token);
}
