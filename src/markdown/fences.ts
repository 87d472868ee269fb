/** A line that opens or closes a block of mathematics, where a tool knows of those. */
export const MATH_FENCE = "[$]{2,}[^$]*$";

/** The run of backticks or tildes that is open after this line, given the one that was open before it. */
export function fenceAfter(line: string, open?: string): string | undefined {
  const found = /^ {0,3}(`{3,}(?!`)(?=[^`]*$)|~{3,})/.exec(line)?.[1];
  if (!open) return found;
  return found?.startsWith(open) && line.trim() === found ? undefined : open;
}

/** A text with its fenced code left blank, also where that stands in a list or a quote. */
export function withoutFences(text: string): string {
  if (!text.includes("```") && !text.includes("~~~")) return text;
  let open: string | undefined;
  const visible = text.split("\n").map((line) => {
    const wasOpen = open;
    open = fenceAfter(line.replace(/^[ \t>]+/, ""), open);
    return wasOpen || open ? "" : line;
  });
  return visible.join("\n");
}
