/** Stands for a code span while the prose around it is worked on. It is Unicode's object replacement character. */
export const CODE = "\uFFFC";

/** Cuts a text into prose, at the even indexes, and code with its backticks, at the odd ones. A fence counts as code. */
export function splitAtCode(text: string): string[] {
  const runs = [...text.matchAll(/`+/g)].map(({ index, 0: run }) => ({ start: index, end: index + run.length }));
  // A span ends at the next run of its own length. Looking for that from each run would take quadratic time.
  const nextOfLength = new Map<number, number>();
  const closedAt = new Map<number, number | undefined>();
  for (const { start, end } of runs.toReversed()) {
    closedAt.set(start, nextOfLength.get(end - start));
    nextOfLength.set(end - start, end);
  }
  const parts: string[] = [];
  let done = 0;
  for (const { start } of runs) {
    const end = closedAt.get(start);
    if (start < done || end === undefined) continue;
    parts.push(text.slice(done, start), text.slice(start, end));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/** Changes a text's prose and its code separately. `inProse` sees `CODE` for each span, and must keep every one. */
export function outsideCode(
  text: string,
  inProse: (prose: string) => string,
  inCode: (span: string) => string = (span) => span,
): string {
  if (!text.includes("`")) return inProse(text);
  const spans: string[] = [];
  const masked = splitAtCode(text).map((part, index) => {
    for (const span of index % 2 === 1 ? [inCode(part)] : (part.match(/\uFFFC/g) ?? [])) spans.push(span);
    return index % 2 === 1 ? CODE : part;
  });
  let next = 0;
  return inProse(masked.join("")).replaceAll(CODE, () => spans[next++] ?? "");
}

/** What stands between a span's backticks. */
export function codeIn(span: string): string {
  const ticks = span.search(/[^`]/);
  return span.slice(ticks, -ticks);
}
