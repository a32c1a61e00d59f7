/** A version's name, such as v0.2, stays as it is. */
export const capitalize = (text: string) =>
  /^v\d/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);

/** Turns a wire name such as "in_progress" into "in progress". */
export const spaced = (name: string) => name.replaceAll("_", " ");

export const count = (n: number, noun: string) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

const conjunction = new Intl.ListFormat("en-GB");

export const listed = (words: string[]) => conjunction.format(words);
