/** Without HTML comments, which a reader of the rendered file never sees. */
export function withoutComments(text: string, replacement = ""): string {
  // Searching only up to the last `-->` keeps many unclosed comments from taking quadratic time.
  const end = text.lastIndexOf("-->") + "-->".length;
  return text.slice(0, end).replaceAll(/<!--.*?-->/gs, replacement) + text.slice(end);
}

/** The comments that a text ends with, and the space before them. */
export function trailingComments(text: string): string {
  let start = text.length;
  while (text.endsWith("-->", start)) {
    const open = text.lastIndexOf("<!--", start - "<!---->".length);
    const isWhole = open >= 0 && text.indexOf("-->", open + "<!--".length) === start - "-->".length;
    if (!isWhole || text[open - 1] === "\\") break;
    start = text[open - 1] === " " ? open - 1 : open;
  }
  return text.slice(start);
}

export function isOneComment(text: string): boolean {
  return /^\s*<!--(?:(?!-->).)*-->\s*$/s.test(text);
}
