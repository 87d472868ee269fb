import { unwrapped } from "../../text/compare.js";
import { likeness } from "../../text/likeness.js";
import { splitSentences } from "../../text/sentences.js";
import { longestRising, uniquePairs } from "../basics/align.js";
import { mapThree, pick, SIDES, type Three } from "../basics/three-way.js";

/** Two new sentences that are this alike are two drafts of one. */
const TWIN_SIMILARITY = 0.6;
/** With more, the texts are no paragraph, and every new sentence would be compared with every other. */
const MAX_SENTENCES = 200;

interface Sentence {
  /** With the space after it. */
  text: string;
  /** The same however it is wrapped. */
  key: string;
  index: number;
}

/** What one side put in place of the base's sentences from `start` up to `end`. */
interface Edit {
  start: number;
  end: number;
  sentences: Sentence[];
}

/** Merges edits of different sentences of one text. Undefined if both sides changed one, or added at one place. */
export function mergeSentences(texts: Three<string>): string | undefined {
  if (Object.values(texts).every((text) => text.startsWith("> "))) {
    const inner = mergeSentences(mapThree(texts, (text) => text.replace(/^[> ]+/, "")));
    return inner && `${pick(mapThree(texts, (text) => /^[> ]+/.exec(text)?.[0])) ?? "> "}${inner}`;
  }
  // The lines of a code block must not be taken for wrapped prose.
  if (Object.values(texts).some((text) => /```|~~~|\n[ \t>]*\r?\n/.test(text))) return undefined;
  const all = mapThree(texts, sentencesIn);
  if (all.base.length < 2 || Object.values(all).some(({ length }) => length > MAX_SENTENCES)) return undefined;
  const ours = editsOf(all.base, all.ours);
  const theirs = editsOf(all.base, all.theirs);
  const own = [ours, theirs].map((edits, side) =>
    edits.filter((edit) => !(side ? ours : theirs).some((other) => isSame(edit, other))),
  );
  if (own[0]?.some((edit) => own[1]?.some((other) => collide(edit, other, all.base)))) return undefined;

  const merged: Sentence[] = [];
  let next = 0;
  for (const edit of [...ours, ...(own[1] ?? [])].sort((a, b) => a.start - b.start || a.end - b.end)) {
    merged.push(...all.base.slice(next, edit.start), ...edit.sentences);
    next = edit.end;
  }
  merged.push(...all.base.slice(next));
  if (merged.length === 0 || SIDES.some((side) => all[side].length === 0)) return undefined;
  // A sentence with no full stop would run into the next.
  const text = merged.map((one) => (/[\s。！？]$/.test(one.text) ? one.text : `${one.text} `)).join("");
  return splitSentences(text).length === merged.length ? text.trimEnd() + endingOf(texts.ours) : undefined;
}

const endingOf = (text: string) => text.slice(text.trimEnd().length);

function sentencesIn(text: string): Sentence[] {
  return splitSentences(text.trimEnd()).map((one, index) => ({ text: one, key: unwrapped(one), index }));
}

function editsOf(base: Sentence[], side: Sentence[]): Edit[] {
  const kept = longestRising(
    uniquePairs(base, side, ({ key }) => key),
    ([, { index }]) => index,
  );
  const stops = [...kept.map(([a, b]) => [a.index, b.index] as const), [base.length, side.length] as const];
  return stops.flatMap(([end, sideEnd], index): Edit[] => {
    const [start, sideStart] = (stops[index - 1] ?? [-1, -1]).map((at) => at + 1) as [number, number];
    const sentences = side.slice(sideStart, sideEnd);
    if (sentences.length !== end - start) return [{ start, end, sentences }];
    // As many sentences as before: each stands for the one in its place.
    return sentences.flatMap((one, offset) =>
      one.key === base[start + offset]?.key ? [] : { start: start + offset, end: start + offset + 1, sentences: [one] },
    );
  });
}

function isSame(a: Edit, b: Edit): boolean {
  const wordsOf = ({ start, end, sentences }: Edit) => [start, end, ...sentences.map(({ key }) => key)].join("\n");
  return a.start === b.start && wordsOf(a) === wordsOf(b);
}

function collide(a: Edit, b: Edit, base: Sentence[]): boolean {
  if ((a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end)) return true;
  // A sentence that one side moved must not undo the other's deletion, and what both added must not stand twice.
  const added = ({ start, end, sentences }: Edit) =>
    sentences.length > end - start
      ? sentences.filter(({ key }) => !base.slice(start, end).some((old) => likeness(old.key, key) >= TWIN_SIMILARITY))
      : [];
  const touched = ({ start, end, sentences }: Edit) => [...base.slice(start, end), ...sentences];
  const repeats = (from: Edit, to: Edit) =>
    added(from).some((one) => touched(to).some((other) => likeness(one.key, other.key) >= TWIN_SIMILARITY));
  return repeats(a, b) || repeats(b, a);
}
