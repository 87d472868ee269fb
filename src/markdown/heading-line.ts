/** A line such as `## Title`, for text that has no blocks to ask. Undefined for any other line. */
export function headingOn(line: string): { level: number; text: string } | undefined {
  const [, marks, text = ""] = /^(#{1,6}) (.*)/.exec(line) ?? [];
  return marks ? { level: marks.length, text } : undefined;
}

export function isHeadingLine(line: string): boolean {
  return headingOn(line) !== undefined;
}
