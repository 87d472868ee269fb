/** The run of backticks or tildes that is open after this line, given the one that was open before it. */
export function fenceAfter(line: string, open?: string): string | undefined {
  const found = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
  if (!open) return found;
  return found?.startsWith(open) && line.trim() === found ? undefined : open;
}
