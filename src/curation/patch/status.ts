import { linesIn } from "../../markdown/lines.js";
import { parseListItem } from "../../markdown/list-item.js";
import { contentBlocks } from "../../markdown/section-edits.js";
import type { SectionPolicies } from "../../merge/basics/policies.js";
import { spokenDate } from "../../text/dates.js";
import { count, shorten } from "../../text/display.js";
import { ageInDays } from "../../text/time.js";
import { asLine, type Draft, type DraftRules, REMOVED_SINCE } from "../document/draft.js";
import { type PreparedItem, withReason } from "../document/patch.js";
import { isPinned, statusPlaces, type TitledSection, titleOfSection } from "../document/places.js";
import {
  dateLine,
  hasOwnWords,
  isDateLine,
  STATUS_LIFE_DAYS,
  statusDate,
  withDatedHeading,
} from "../document/status-date.js";
import { withEvidence } from "../document/wording.js";
import { withBody } from "./rewrites.js";

export const COMMITS_LABEL = "Recent commits:";
const COMMITS_NAMED = 3;
const GIT_LINE = /^(?:Detached HEAD|Branch `.*`), \d+ uncommitted/;

export interface GitSummary {
  /** Undefined on a detached HEAD. */
  branch: string | undefined;
  uncommitted: number;
  /** The subjects of the commits since the file last changed, newest first. */
  commits: readonly string[];
}

export interface StatusContext extends Pick<DraftRules, "wasCarried"> {
  now: Date;
  policies: SectionPolicies;
  /** Undefined outside git. */
  git: GitSummary | undefined;
  /** The day that the statements are from, if not today. A later Status is not replaced with them. */
  statedOn?: string | undefined;
}

/** A line of a Status, with the mark by which a later run knows it. */
interface StatusLine {
  text: string;
  mark: string | undefined;
}

/** Replaces the Status with these statements and the state of git. With nothing to say, it leaves it alone. */
export function replaceStatus(draft: Draft, items: readonly PreparedItem[], context: StatusContext): void {
  const { git, statedOn, now } = context;
  const [place] = statusPlaces(draft.document, context.policies);
  const present = place ? bodyOf(draft, place) : [];
  const skip = (which: readonly StatusLine[], reason: string) =>
    draft.skipped.push(...which.map(({ text }) => ({ text, reason })));

  const given = items.map((item) => ({ text: withEvidence(withReason(item), item.evidence ?? []), mark: item.origin }));
  const isRemoved = ({ text, mark }: StatusLine) => draft.wasCarried(mark) && !present.includes(asLine(text));
  const stated = given.filter((one) => !isRemoved(one));
  const commits = git?.commits.length ? [commitsLine(git.commits)].map((text) => ({ text, mark: text })) : [];
  skip([...given, ...commits].filter(isRemoved), REMOVED_SINCE);
  const news = [...stated, ...commits.filter((one) => !isRemoved(one))];
  if ((place ? news : stated).length === 0) return;
  const lines = [...new Set(news.map(({ text }) => text)), ...(git ? [gitLine(git)] : [])].map(asLine);

  // Committing the file empties its list of commits since, and that is no news.
  const compared = present.filter((line) => commits.length > 0 || !line.startsWith(COMMITS_LABEL));
  const isOurs = (line: string) => lines.includes(line) || GIT_LINE.test(line);
  const wasEdited = !compared.every(isOurs) || (git !== undefined && !compared.some((line) => GIT_LINE.test(line)));
  if (wasEdited && news.every(({ mark }) => draft.wasCarried(mark))) return;

  const date = place && statusDate(draft.document, place, now);
  if (date && statedOn && date > statedOn && stated.length > 0) {
    skip(stated, "The file's Status is newer than the session.");
    return;
  }
  if (!place && isPinned(["Status"], context.policies)) {
    skip(stated, "`merge.sections` says to preserve the Status.");
    return;
  }
  draft.carry(place?.trail ?? ["Status"], ...news.map(({ mark }) => mark));
  const isFresh = date !== undefined && ageInDays(date, now) <= STATUS_LIFE_DAYS;
  if (!isFresh || compared.join("\n") !== lines.join("\n")) writeStatus(draft, lines, context);
}

function sourceOf({ document }: Draft, { section }: TitledSection): string[] {
  const lines = contentBlocks(document, section).flatMap((block) => linesIn(document, block));
  return lines.filter((line) => !isDateLine(line));
}

function bodyOf(draft: Draft, place: TitledSection): string[] {
  return sourceOf(draft, place).map((line) => {
    const { bullet, checkbox, content } = parseListItem(line);
    return bullet ? checkbox + content : line;
  });
}

function writeStatus(draft: Draft, lines: string[], { now, policies }: StatusContext): void {
  const [place] = statusPlaces(draft.document, policies);
  const [subject = ""] = lines;
  const bullet = (place && parseListItem(sourceOf(draft, place)[0] ?? "").bullet) ?? draft.bullet;
  const body = lines.map((line) => `${bullet} ${line}`);
  if (!place) {
    const title = `Status (${spokenDate(now)})`;
    draft.change([title], "added", subject, draft.withSection(title, body));
  } else if (hasOwnWords(titleOfSection(place), policies)) {
    const next = withBody(draft.document, place.section, [dateLine(now), "", ...body]);
    draft.change(place.trail, "replaced", subject, next);
    draft.warnings.push(`The heading "${titleOfSection(place)}" stays as it is. Check that it still holds.`);
  } else {
    const next = withDatedHeading(withBody(draft.document, place.section, body), place, now);
    draft.change(place.trail, "replaced", subject, next);
  }
}

/** `subjects` has the newest first. */
export function commitsLine(subjects: readonly string[]): string {
  const named = subjects.slice(0, COMMITS_NAMED).map((subject) => shorten(subject, 100));
  const more = subjects.length > named.length ? [`and ${subjects.length - named.length} more`] : [];
  return `${COMMITS_LABEL} ${[...named, ...more].join("; ")}`;
}

export function branchName(branch: string | undefined): string {
  return branch === undefined ? "Detached HEAD" : `Branch \`${branch.replaceAll("`", "")}\``;
}

function gitLine({ branch, uncommitted }: GitSummary): string {
  return `${branchName(branch)}, ${count(uncommitted, "uncommitted file")} in the working tree`;
}
