/** Shows control characters and direction overrides instead of letting a terminal obey them. */
export function printable(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s{2,}|[^\S ]/g, " ").trim();
}

export function shorten(text: string, limit: number): string {
  const characters = [...text];
  return characters.length <= limit ? text : `${characters.slice(0, limit - 1).join("")}…`;
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** Text from a file as part of one line, so that it cannot pose as a heading or as a line of ours. */
export function quoted(text: string, limit = 300): string {
  const line = oneLine(text).replaceAll("\u0085", " ");
  return line.length <= limit ? line : shorten(line, limit);
}
