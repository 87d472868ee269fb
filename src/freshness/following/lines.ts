import type { CodeFile } from "../code/code.js";
import type { LineSpan } from "../syntax/parse.js";
import { DISTINCTIVE_TOKENS, readAlike, type Search, type Whereabouts } from "./search.js";

const MOST_FILES_SEARCHED = 30;

/** Looks for some lines by their content: in their file, and then in the files that changed along with it. */
export async function findLineRange(search: Search, cited: LineSpan): Promise<Whereabouts> {
  const { file, marks, code, outlines } = search;
  const [latest] = marks;
  if (!latest) {
    const found = file && (await foundAt(search, file, cited));
    return { state: found || (file && cited.first <= file.text.split("\n").length) ? "unknown" : "gone", found };
  }
  for (const { fingerprint, size = 0, copies = 1 } of marks) {
    const places = file ? await outlines.find(file, { fingerprint, size }) : [];
    const nearest = nearestTo(cited, places);
    if (!file || !nearest) continue;
    const isInPlace = nearest.first >= cited.first && nearest.last <= cited.last;
    // If the file had these lines twice and has them once, the cited ones may be those that changed.
    if (!isInPlace && places.length < copies) continue;
    const found = { file, span: nearest, mark: { fingerprint, size, copies: places.length } };
    return { state: isInPlace && !search.isRenamed ? "holds" : "moved", found };
  }

  const { fingerprint, size = 0 } = latest;
  const related = size >= DISTINCTIVE_TOKENS ? code.trail.changedWith(search.cited) : undefined;
  const edited = file && (await afterEdits(search, file, cited));
  // Lines that were edited in place have not moved, whatever copies of them there are.
  for (const other of edited ? [] : await readAlike(search, related ?? [], MOST_FILES_SEARCHED)) {
    const [span, ...more] = await outlines.find(other, { fingerprint, size });
    if (span && more.length === 0) return { state: "moved", found: { file: other, span, mark: { fingerprint, size } } };
  }
  // Without the earlier version, the best guess at changed lines is that they kept their numbers.
  const found = file && edited !== null ? await foundAt(search, file, edited ?? cited) : undefined;
  return { state: found ? "changed" : "gone", found };
}

function nearestTo({ first }: LineSpan, places: readonly LineSpan[]): LineSpan | undefined {
  return places.toSorted((a, b) => Math.abs(a.first - first) - Math.abs(b.first - first))[0];
}

async function foundAt({ outlines }: Search, file: CodeFile, span: LineSpan): Promise<Whereabouts["found"]> {
  const print = await outlines.printOf(file, span);
  return print ? { file, span, mark: { ...print, copies: (await outlines.find(file, print)).length } } : undefined;
}

/** Where the lines are since they were edited. Null if they were deleted, and undefined without their earlier version. */
function afterEdits(
  { code, outlines, marks }: Search,
  file: CodeFile,
  cited: LineSpan,
): Promise<LineSpan | null | undefined> {
  const { fingerprint = "", size = 0, blob = "" } = marks[0] ?? {};
  return outlines.answer(file, `edits since ${blob} ${fingerprint} ${cited.first}`, async () => {
    const text = blob ? await code.trail.earlierText(blob) : undefined;
    if (text === undefined) return undefined;
    const span = nearestTo(cited, await outlines.find({ path: file.path, text, blob }, { fingerprint, size }));
    return span && ((await import("../syntax/line-ranges.js")).followLines(text, file.text, span) ?? null);
  });
}
