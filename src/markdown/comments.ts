const TRAILING = /(?: ?(?<!\\)<!--(?:(?!<!--|-->).)*-->)+$/s;

/** Without HTML comments, which a reader of the rendered file never sees. */
export function withoutComments(text: string, replacement = ""): string {
  // Searching only up to the last `-->` keeps many unclosed comments from taking quadratic time.
  const end = text.lastIndexOf("-->") + "-->".length;
  return text.slice(0, end).replaceAll(/<!--.*?-->/gs, replacement) + text.slice(end);
}

/** The comments that a text ends with, and the space before them. */
export function trailingComments(text: string): string {
  return (text.endsWith("-->") && TRAILING.exec(text)?.[0]) || "";
}

export function isOneComment(text: string): boolean {
  return /^\s*<!--(?:(?!-->).)*-->\s*$/s.test(text);
}
