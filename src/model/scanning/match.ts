/** Something in a text that has the shape of a secret. */
export interface Match {
  rule: string;
  start: number;
  end: number;
  /** What its fingerprint is made from. */
  value: string;
}

/** The matches of a pattern, which needs the `d` and `g` flags. The secret is the last group that took part. */
export function matchesOf(
  text: string,
  pattern: RegExp,
  ruleOf: (found: RegExpExecArray) => string | undefined,
): Match[] {
  const matches: Match[] = [];
  for (const found of text.matchAll(pattern)) {
    const rule = ruleOf(found);
    const [start = 0, end = 0] = found.indices?.findLast(Boolean) ?? [];
    if (rule) matches.push({ rule, start, end, value: text.slice(start, end) });
  }
  return matches;
}
