/** The unfinished @name that ends at the caret. An e-mail address or a path has none. */
export function mentionAt(text: string, caret: number) {
  const typed = /(?<![\p{L}\p{N}_/@-])@([\p{L}\p{N}_-]*)$/u.exec(text.slice(0, caret));
  return typed ? { start: typed.index, prefix: (typed[1] ?? "").toLowerCase() } : undefined;
}
