const allowedProtocols = new Set(["http:", "https:", "mailto:"]);

/** The address in normal form if it is safe to offer as a link. */
export function safeHref(address: string) {
  const url = URL.parse(address);
  return url && allowedProtocols.has(url.protocol) ? url.href : undefined;
}
