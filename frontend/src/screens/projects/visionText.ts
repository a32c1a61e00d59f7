import { applyPatch, structuredPatch } from "diff";

/** A file's text as a text area holds it. */
export const editable = (content: string) => content.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Gives edited text the byte order mark and line endings that its file has. */
export function asStored(text: string, file: string) {
  const mark = file.startsWith("\uFEFF") ? "\uFEFF" : "";
  return mark + (/^[^\n]*\r\n/.test(file) ? text.replaceAll("\n", "\r\n") : text);
}

/** Both edits of a text together, unless they touch the same lines. */
export function merged(base: string, mine: string, theirs: string) {
  const text = applyPatch(mine, structuredPatch("", "", base, theirs, "", "", { context: 1 }));
  return text === false ? undefined : text;
}
