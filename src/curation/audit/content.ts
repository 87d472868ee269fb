import { basename } from "node:path";
import { withProgress } from "../../env.js";
import { codeInWorkTree } from "../../freshness/code/work-tree.js";
import { goneCitations } from "../../freshness/following/paths.js";
import { unchangedSince } from "../../git/history/activity.js";
import { isShallow } from "../../git/shallow.js";
import { linesIn } from "../../markdown/lines.js";
import { facetsOf } from "../../merge/basics/item-key.js";
import type { Statement } from "../../model/entry/entry-digest.js";
import { isDurable, neverGoesStale } from "../../model/entry/kinds.js";
import { readMetadata } from "../../model/entry/metadata.js";
import type { Finding } from "../../model/finding.js";
import { allowHint, anyHoldsSecret, findSecrets, type Secret } from "../../model/secrets.js";
import { readDurable } from "../../model/shared/durable.js";
import type { MemoryEntry } from "../../search/catalog/source-contents.js";
import { rivalryOf } from "../../search/disputes.js";
import { CacheTable } from "../../store/cache.js";
import { dateIn, leadingDate } from "../../text/dates.js";
import { groupBy } from "../../text/groups.js";
import { shortHash } from "../../text/hash.js";
import { ageInDays } from "../../text/time.js";
import { citationsIn, proseBlocks } from "../document/citations.js";
import { inOrderWritten, nearDuplicates } from "../document/duplicates.js";
import { listedIn } from "../document/listed.js";
import { statusPlaces } from "../document/places.js";
import { STATUS_LIFE_DAYS, statusDate } from "../document/status-date.js";
import { claimOf } from "../document/wording.js";
import { INDEX, indexLinks } from "../files/local-memory.js";
import { oversize } from "../files/sizes.js";
import { goneCommits } from "../site/citations.js";
import type { Site } from "../site/site.js";
import { fileOf, judgeEntries } from "./cited-code.js";
import type { AllMemory, AuditedDocument } from "./documents.js";
import { warning } from "./findings.js";

const STATUS_LABEL = /^[\W_]*(?:current )?status\b[^:]{0,40}:/i;

/** The entries that are still only in a session of this work tree, or private. */
function unfolded(site: Site, { entries }: AllMemory): (MemoryEntry & { path: string })[] {
  return entries.flatMap((entry) => {
    const { format, reach } = entry.origin;
    return format === "private" || (format === "session" && reach === "here")
      ? { ...entry, path: fileOf(site, entry) }
      : [];
  });
}

/** The entries of this work tree, and the private ones, that replace the same entry as another live one does. */
export function disputedEntries(site: Site, memory: AllMemory): Finding[] {
  const disputed = memory.entries.filter(
    ({ id, origin }) => memory.disputes.has(id) && ["here", "ahead", "private"].includes(origin.reach),
  );
  return disputed.flatMap((entry) =>
    rivalryOf(entry.id, memory.disputes.get(entry.id)).map(({ message, hint }) =>
      warning("disputed", fileOf(site, entry), entry.line, message, hint),
    ),
  );
}

/** Where an entry begins, and for a record every further line of it. */
function linesOf({ origin, line, lastLine = line }: MemoryEntry): string[] {
  return Array.from({ length: lastLine - line + 1 }, (_, offset) => `${origin.path}:${line + offset}`);
}

export async function staleCitations(site: Site, memory: AllMemory): Promise<Finding[]> {
  const exempt = new Set(memory.entries.filter(neverGoesStale).flatMap(linesOf));
  const inDocuments = memory.documents
    .filter(({ role }) => role !== "provenance")
    .flatMap(({ document, path, indexed }) => {
      // An index's links have a rule of their own.
      const links = indexed && basename(path) === INDEX ? indexLinks(document) : [];
      const linked = new Set(links.flatMap(({ label, target }) => [label, target.replace(/^\.\//, "")]));
      const blocks = proseBlocks(document.blocks).filter(({ start }) => !exempt.has(`${path}:${start + 1}`));
      return citationsIn(document, blocks).flatMap((one) => (linked.has(one.ref) ? [] : { ...one, from: path, path }));
    });
  const inEntries = unfolded(site, memory)
    .filter((entry) => !neverGoesStale(entry))
    .flatMap(({ citations, origin, path, line }) =>
      citations.map((one) => ({ ...one, from: origin.path, path, line })),
    );
  const cited = [...inDocuments, ...inEntries];
  const hint = "Correct or remove the citation, or supersede the entry.";
  const { findings, accountedFor } = await judgeEntries(site, memory);
  const gone = goneCitations(codeInWorkTree(site), cited).filter(
    ({ from, line, ref }) => !accountedFor(from, line, ref),
  );
  const paths = [
    ...gone.map(({ path, line, ref }) => warning("stale-path", path, line, `${ref} does not exist.`, hint)),
    ...findings,
  ];
  const commits = goneCommits(site, cited).map(({ path, line, ref }) =>
    warning(
      "stale-commit",
      path,
      line,
      `Commit ${ref} is not in this clone.`,
      `A squash may have replaced it. ${hint}`,
    ),
  );
  if (commits.length === 0 || !site.repository || !isShallow(site.repository)) return [...paths, ...commits];
  const message = "This clone is shallow, so there is no telling whether the cited commits exist.";
  return [...paths, warning("cannot-tell", null, null, message, "Run `git fetch --unshallow`, then audit again.")];
}

export function staleStatuses(site: Site, audited: AuditedDocument): Finding[] {
  if (audited.role === "record" || audited.role === "provenance") return [];
  const { document, path, role, local } = audited;
  const now = site.env.now();
  const committed = () =>
    site.repository && !local && role === "state" ? unchangedSince(site.repository, path) : undefined;
  const headed = statusPlaces(document, site.config.merge.sections).map((place) => ({
    start: place.section.start,
    date: statusDate(document, place, now) ?? committed(),
  }));
  const inline = proseBlocks(document.blocks)
    .filter(({ type }) => type === "paragraph")
    .flatMap((block) => linesIn(document, block).map((line, offset) => ({ line, start: block.start + offset })))
    .map(({ line, start }) => ({ start, date: dateOfStatusLine(line, now) }));
  return [...headed, ...inline].flatMap(({ start, date }) => {
    const age = date ? ageInDays(date, now) : 0;
    if (age <= STATUS_LIFE_DAYS) return [];
    const hint = "Record the present one with `git memnyx remember --kind status`, then run `git memnyx reconcile`.";
    return [warning("stale-status", path, start + 1, `The Status is ${age} days old.`, hint)];
  });
}

/** "Status (May 3): green" and "Status: 2026-05-03, green" are dated. A date further on is part of what they say. */
function dateOfStatusLine(line: string, now: Date): string | undefined {
  const label = STATUS_LABEL.exec(line)?.[0];
  return label && (dateIn(label, now) ?? leadingDate(line.slice(label.length).replace(/^_+/, "")));
}

export function oversized({ path, text, indexed }: AuditedDocument): Finding[] {
  const excess = oversize(basename(path), text, indexed);
  return excess ? [warning("oversize", path, excess.line, excess.message, excess.hint)] : [];
}

/** A scan costs much the same for one small file as for many. */
const FILES_SCANNED_AT_ONCE = 100;

/** Scanning is slow, so each text is scanned once, and not again at the next audit. */
export async function secretsIn(
  { config, scope, env }: Site,
  documents: readonly AuditedDocument[],
): Promise<Finding[]> {
  const known = new CacheTable<Secret[]>(scope?.cache, "secrets");
  const { allow } = config.secrets;
  const keyed = documents.map(({ path, text }) => ({ path, text, key: shortHash(`${allow}\n${text}`, 20) }));
  const unseen = keyed.filter(({ key }) => !known.get(key));
  const batches = groupBy([...unseen.entries()], ([index]) => Math.floor(index / FILES_SCANNED_AT_ONCE));
  for (const batch of withProgress([...batches.values()], "looking for secrets", env.progress)) {
    const holdsOne = await anyHoldsSecret(
      batch.map(([, { text }]) => text),
      allow,
    );
    for (const [, { key, text }] of batch) known.set(key, holdsOne ? await findSecrets(text, allow) : []);
  }
  const findings: Finding[] = [];
  for (const { path, key } of keyed) {
    for (const secret of known.get(key) ?? []) {
      const message = `This looks like a secret (${secret.rule}).`;
      const hint = `Revoke it and remove it. ${allowHint(secret)}`;
      findings.push({ rule: "secret", severity: "error", path, line: secret.line, message, hint });
    }
  }
  known.save();
  return findings;
}

/**
 * Fold and reconcile both draw on sessions, so what each writes is compared only with its own kind. So is what fold
 * writes to a workstream, where a decision is a copy of its line in durable memory.
 */
export function duplicates(site: Site, memory: AllMemory): Finding[] {
  const withRole = (role: AuditedDocument["role"]) => memory.documents.filter((one) => one.role === role);
  const curated = withRole("state").filter(({ indexed, path }) => !(indexed && basename(path) === INDEX));
  const workstreams = withRole("workstream").map(itemsIn);
  const durable = withRole("durable").flatMap(({ text, path }) =>
    readDurable(text).map((entry) => ({ ...entry, path, line: entry.start + 1 })),
  );
  const waiting = inOrderWritten(unfolded(site, memory).filter(({ kind }) => isDurable(kind)));
  const groups: (Statement & { path: string; line: number })[][] = [
    curated.flatMap(itemsIn),
    [...durable, ...workstreams.flat().filter(({ stamp }) => !stamp.id), ...waiting],
    ...workstreams.map((items) => items.filter(({ stamp, isOpen }) => stamp.kind === "followup" && isOpen)),
  ];
  return groups.flatMap(nearDuplicates).map(({ entry, original }) => {
    const where = original.path === entry.path ? `line ${original.line}` : `${original.path}:${original.line}`;
    const hint = "Keep the one that is right, or merge them.";
    return warning("near-duplicate", entry.path, entry.line, `This entry says nearly the same as ${where}.`, hint);
  });
}

function itemsIn({ document, path }: AuditedDocument) {
  return listedIn(document)
    .filter(({ nested, trail }) => !nested && !trail.some((heading) => /\bstatus\b/i.test(heading)))
    .map(({ text, block, tick }) => ({
      kind: "fact" as const,
      // The day that a line was written is no part of what it says.
      text: claimOf(text).slice(facetsOf(text).before.length),
      evidence: [],
      stamp: readMetadata(linesIn(document, block).join("\n")).metadata,
      isOpen: tick === " ",
      path,
      line: block.start + 1,
    }));
}
