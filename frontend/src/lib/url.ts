import { useSearch } from "wouter";
import { navigate } from "wouter/use-browser-location";

export const basePath = import.meta.env.BASE_URL.replace(/\/$/, "");

/** Parameters to change in the URL. An empty value removes one. */
type Params = Record<string, string>;

export function urlWith(params: Params) {
  const search = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(params)) {
    if (value) search.set(name, value);
    else search.delete(name);
  }
  return search.size ? `${location.pathname}?${search}` : location.pathname;
}

// WebKit throws after 100 history changes in ten seconds, which a held key would reach.
const replaceMillis = 110;
let replacedAt = 0;
let pending: { params: Params; timer: ReturnType<typeof setTimeout> } | undefined;

/** Changes the URL now, along with anything that `replaceParamsSoon` has yet to write. */
export function setParams(params: Params, { replace = false } = {}) {
  const url = urlWith({ ...pending?.params, ...params });
  clearTimeout(pending?.timer);
  pending = undefined;
  if (url !== location.pathname + location.search) navigate(url, { replace });
}

/** Follows typing or a held key without adding to the history. The first change is immediate. */
export function replaceParamsSoon(params: Params) {
  const screen = location.pathname;
  const write = () => {
    replacedAt = Date.now();
    if (location.pathname === screen) setParams(params, { replace: true });
    else pending = undefined;
  };
  const wait = replacedAt + replaceMillis - Date.now();
  if (wait <= 0) return write();
  clearTimeout(pending?.timer);
  pending = { params: { ...pending?.params, ...params }, timer: setTimeout(write, wait) };
}

export function useParam(name: string) {
  useSearch(); // Only subscribes: its value is already unescaped once, which would corrupt "%25".
  return new URLSearchParams(location.search).get(name) ?? "";
}

/** The entity in the detail pane, on any screen. */
export const useOpenId = () => useParam("open");

export const openEntity = (id: string, options?: { replace: boolean }) => setParams({ open: id }, options);

export const closeEntity = () => setParams({ open: "" });
