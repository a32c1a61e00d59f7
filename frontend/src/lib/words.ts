/** A version's name, such as v0.2, stays as it is. */
export const capitalize = (text: string) =>
  /^v\d/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** Ends a message with a full stop, so that another can follow it. */
export const sentence = (text = "") => capitalize(text).replace(/(?<=[^.!?…])$/, ".");

const fieldNames = new Map([
  ["id", "this"],
  ["parent_id", "the parent"],
  ["depends_on", "the dependency"],
  ["due_date", "the due date"],
  ["repository_id", "the repository"],
]);

/** A refusal opens with the wire name of the field at fault, which only an agent has seen. */
export function plainly(refusal: string) {
  const [field = "", ...rest] = refusal.split(" ");
  if (field.endsWith(":") && fieldNames.has(field.slice(0, -1))) return capitalize(rest.join(" "));
  const name = fieldNames.get(field);
  if (!name) return capitalize(refusal);
  return capitalize(`${name} ${rest.join(" ").replace(/^names (?!no\b)/, "is ")}`);
}

/** The start of some Markdown without its commonest marks, for a row's one line. */
export const preview = (markdown: string) =>
  markdown
    .slice(0, 500)
    .replace(/^#{1,6} /gm, "")
    .replace(/\[([^[\]]+)\]\([^()]+\)/g, "$1")
    .replace(/(\*\*|`)(\S.*?)\1/g, "$2");

/** Turns a wire name such as "in_progress" into "in progress". */
export const spaced = (name: string) => name.replaceAll("_", " ");

export const count = (n: number, noun: string) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

const conjunction = new Intl.ListFormat("en-GB");

export const listed = (words: string[]) => conjunction.format(words);
