import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { systemCode } from "../../errors.js";
import { merge } from "../../model/session/merge.js";
import { archiveVersion, evictedName } from "../../store/archive.js";
import { isTooLarge, readText } from "../../store/files.js";
import { markdownIn } from "../../store/markdown-files.js";
import { pathWithin } from "../../store/paths.js";
import { writeAtomically } from "../../store/writes.js";
import { shellWord } from "../../text/shell.js";
import { numberOf } from "../files/decision-records.js";
import { withEvictions } from "../patch/caps.js";
import { archiveOf } from "../site/homes.js";
import type { LockedSite } from "../site/site.js";
import { recordCarried } from "./carried.js";
import type { Proposal, ProposedText } from "./proposals.js";

export type Written =
  | { refusal: string }
  | {
      refusal?: undefined;
      /** What the file held at the last moment, and what it holds now. */
      before: string | undefined;
      after: string;
      archive: string | undefined;
      /** The file that took the entries over a cap. */
      evicted: string | undefined;
      undo: string;
    };

/** Writes a version, merged with whatever was done to the file since it was read. */
export function writeVersion(site: LockedSite, proposal: Proposal, version: ProposedText): Written {
  if (isTooLarge(version.text))
    return { refusal: "It would be larger than 16 MB. Split it, or archive its older part." };
  const written = writeFile(site, proposal, version);
  if (written.refusal === undefined && version.carried) recordCarried(site, version.carried);
  return written;
}

function writeFile(site: LockedSite, proposal: Proposal, version: ProposedText): Written {
  const { home } = proposal;
  // Checked again: a link may have taken the place of the file while the user was reading the diff.
  const file = home.local ? home.file : pathWithin(site.root, home.path);
  const current = readText(file);
  if (home.text === undefined) return current === undefined ? create(site, proposal, version) : appeared();
  if (current === undefined) return { refusal: "It was deleted meanwhile." };

  const sections = site.config.merge.sections;
  const merged = current === home.text ? undefined : merge(home.text, current, version.text, { sections });
  // A notice says that one side gave way, and neither may here.
  if (merged && merged.conflicts.length + merged.notices.length > 0) {
    return { refusal: "Someone changed the same lines meanwhile, and their version stands." };
  }
  const after = merged?.text ?? version.text;
  const archive = archiveVersion(site, archiveOf(site, home), current, site.env.now());
  const evicted = keepEvicted(site, proposal, version);
  // An editor takes no lock, and archiving took a moment.
  if (readText(file) !== current) return { refusal: "It is being changed right now." };
  writeAtomically(file, after, { durable: true });
  return { before: current, after, archive, evicted, undo: `cp ${shellWord(archive)} ${shellWord(file)}` };
}

function appeared(): Written {
  return { refusal: "A file of that name has appeared, and it stands." };
}

function create(site: LockedSite, proposal: Proposal, version: ProposedText): Written {
  const { file } = proposal.home;
  const number = proposal.numbered ? numberOf(basename(file)) : undefined;
  const rival = markdownIn(dirname(file)).find((name) => number !== undefined && numberOf(name) === number);
  if (rival) return { refusal: `${rival} has taken its number meanwhile.` };
  const evicted = keepEvicted(site, proposal, version);
  if (!createExclusively(file, version.text)) return appeared();
  return { before: undefined, after: version.text, archive: undefined, evicted, undo: `rm ${shellWord(file)}` };
}

function createExclusively(file: string, text: string): boolean {
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(file, text, { flag: "wx", flush: true });
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
}

function keepEvicted(site: LockedSite, { home }: Proposal, { evictions = [] }: ProposedText): string | undefined {
  if (evictions.length === 0) return undefined;
  const archive = archiveOf(site, home);
  const file = pathWithin(archive.folder, evictedName(archive));
  writeAtomically(file, withEvictions(readText(file) ?? "", evictions, site.env.now()), { durable: true });
  return file;
}
