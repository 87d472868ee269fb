import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Env } from "../env.js";
import { MemnyxError } from "../errors.js";
import { landedTwinOf } from "../freshness/landed-twin.js";
import { type RelatedEntry, relatedTo } from "../freshness/related.js";
import { addsTo, amendmentOf, inPlaceOf, saysTheSame } from "../model/entry/amendment.js";
import { citationsOf, splitPlace } from "../model/entry/citations.js";
import {
  DECAYS,
  type Decay,
  ENTRY_ID_DIGITS,
  type Entry,
  type Kind,
  MAX_ENTRY_CHARACTERS,
} from "../model/entry/entry.js";
import { normalizeText } from "../model/entry/escaping.js";
import { requireKind } from "../model/entry/kinds.js";
import { requireNoSecret } from "../model/secrets.js";
import type { Session } from "../model/session/session.js";
import { addEntries, rewritten } from "../model/session/session-edits.js";
import { openScope } from "../project/open/any-scope.js";
import type { SessionOptions } from "../project/options.js";
import { type Scope, withScopeLock } from "../project/scope.js";
import { currentOrNew, findCurrent, saveCurrent } from "../sessions/current.js";
import { addPrivateEntry, amendPrivateEntry } from "../sessions/private.js";
import { delayWarnings } from "../sessions/save.js";
import { readLastCatalogAhead } from "../sources/own/last-catalog.js";
import { requireKnownEntries } from "../sources/references.js";
import { pathFromTop } from "../store/paths.js";
import { unwrapped } from "../text/compare.js";
import { oneLine } from "../text/display.js";
import { timestamp } from "../text/time.js";

export interface RememberOptions extends SessionOptions {
  text: string;
  /** Default: `note`. */
  kind?: Kind | undefined;
  why?: string | undefined;
  /** Paths, commits or links that bear the entry out. */
  evidence?: readonly string[] | undefined;
  /** The error text that should bring the entry back, when a command fails with it. */
  when?: string | undefined;
  decay?: Decay | undefined;
  supersedes?: readonly string[] | undefined;
  buildsOn?: readonly string[] | undefined;
  /** Keep the entry in this clone only. */
  private?: boolean | undefined;
}

export interface RememberResult {
  id: string;
  session: string;
  kind: Kind;
  /** The session's file; null for a private entry. */
  path: string | null;
  /** The session had this very entry already, or one that has landed says the same, and `id` is that one's. */
  duplicate: boolean;
  /** It had landed, and is now confirmed. */
  confirmed: boolean;
  /** The session had an entry in these words, which now supersedes what was given. `id` is that one's. */
  amended: boolean;
  /** Up to three live entries with the same citation or nearly the same words, which the new one may replace. */
  related: RelatedEntry[];
  warnings: string[];
}

/** Records an entry in the current session, opening one if there is none. */
export async function remember(env: Env, options: RememberOptions): Promise<RememberResult> {
  const given = toEntry(env, options);
  const scope = await openScope(env, options);

  // Only the hints need it, and they can do without.
  const catalogRead = readLastCatalogAhead(scope).catch(() => {});
  const stated = { ...given, evidence: given.evidence.map((piece) => fromTheTop(scope, piece)) };
  const listed = Object.values(stated).filter(Array.isArray).flat();
  await requireNoSecret([stated.text, stated.why, ...listed].join("\n"), scope.config.secrets.allow);
  const landedTwin = options.private ? undefined : await landedTwinOf(scope, stated);
  const landed = landedTwin && !addsTo(landedTwin, stated) ? landedTwin : undefined;
  const entry = landedTwin && !landed ? inPlaceOf(landedTwin, stated) : stated;
  const isCiting = !landed && citationsOf(entry).some(({ form }) => form !== "mention");
  const cited = isCiting ? await (await import("../freshness/recording.js")).noteCitations(scope, entry) : undefined;
  const isKindGiven = options.kind !== undefined;
  let added: Session | undefined;
  const recorded = await withScopeLock(scope, async (scope) => {
    const current = currentOrNew(scope, await findCurrent(scope, options.session));
    const { record, session } = current;
    await requireKnownEntries(scope, session, [...stated.supersedes, ...stated.buildsOn]);
    const result = {
      id: entry.id,
      session: session.id,
      kind: entry.kind,
      path: session.path,
      duplicate: false,
      confirmed: false,
      amended: false,
    };
    if (landed) {
      const { warnings } = await (await import("../freshness/confirming.js")).recordConfirmations(scope, current, [
        landed,
      ]);
      return {
        ...result,
        id: landed.id,
        duplicate: true,
        confirmed: true,
        warnings: [...current.warnings, ...warnings],
      };
    }
    if (options.private) {
      const first = amendPrivateEntry(scope, session.id, entry, isKindGiven);
      if (first)
        return { ...result, id: first.id, kind: first.kind, path: null, amended: true, warnings: current.warnings };
      added = session;
      addPrivateEntry(scope, current, { ...entry, baseline: cited?.baseline });
      return { ...result, path: null, warnings: [...current.warnings, ...(cited?.warnings ?? [])] };
    }
    // A command that is retried must not record twice. Breadcrumbs repeat by nature.
    const twin =
      entry.kind === "breadcrumb"
        ? undefined
        : session.entries.find((other) => other.stamped && saysTheSame(other, entry));
    const amendment = twin ? undefined : amendmentOf(session, entry, isKindGiven);
    const first = twin ?? amendment?.entry;
    const next = amendment ? rewritten(session, amendment.text) : twin ? session : addEntries(session, [entry]);
    const saved = saveCurrent(scope, { record, session: next });
    if (!first) added = session;
    const warnings = [...current.warnings, ...scope.journal.warnings(), ...delayWarnings(scope, saved.record)];
    if (!first) warnings.push(...(cited?.warnings ?? []));
    const { id, kind } = first ?? entry;
    return {
      ...result,
      id,
      kind,
      duplicate: next === session,
      amended: first !== undefined && next !== session,
      warnings,
    };
  });
  await catalogRead;
  return { ...recorded, related: added && entry.kind !== "breadcrumb" ? await hintsFor(scope, added, entry) : [] };
}

/** The entry is safe by now, and the lock is free. Whatever goes wrong here, its writer must still get the id. */
async function hintsFor(scope: Scope, session: Session, entry: Entry): Promise<RelatedEntry[]> {
  try {
    return await relatedTo(scope, session, entry);
  } catch {
    return [];
  }
}

export function entryTooLarge(): MemnyxError {
  const message = `An entry holds at most ${MAX_ENTRY_CHARACTERS} characters, so nothing was stored.`;
  const hint = "Keep the long text in a file, and record what it shows with --evidence PATH.";
  return new MemnyxError("too-large", message, hint);
}

function toEntry(env: Env, options: RememberOptions): Entry {
  // Tidying takes memory for each line, and only blank space could make so long a text fit.
  if (options.text.length > MAX_ENTRY_CHARACTERS * 10) throw entryTooLarge();
  const text = normalizeText(Buffer.from(options.text).toString());
  if (text === "")
    throw new MemnyxError("usage", "The entry has no text.", "Give it as an argument, or `-` to read standard input.");
  if ([text, options.why, options.evidence].join("").length > MAX_ENTRY_CHARACTERS) throw entryTooLarge();
  const kind = requireKind(options.kind ?? "note");
  if (options.decay && !DECAYS.includes(options.decay)) {
    throw new MemnyxError("usage", `"${options.decay}" is not a decay.`, `Use one of ${DECAYS.join(", ")}.`);
  }
  const list = (values: readonly string[] | undefined) => [
    ...new Set([values ?? []].flat().map(unwrapped).filter(Boolean)),
  ];
  return {
    id: env.randomHex(ENTRY_ID_DIGITS),
    kind,
    text,
    why: unwrapped(options.why ?? "") || undefined,
    evidence: list(options.evidence),
    when: options.when === undefined ? undefined : [errorText(options.when)],
    at: timestamp(env.now()),
    decay: options.decay,
    supersedes: list(options.supersedes),
    buildsOn: list(options.buildsOn),
    done: kind === "followup" ? false : undefined,
  };
}

const ERROR_TEXT = { least: 4, most: 200 };

/** A shorter text would be in the output of unrelated commands, and a longer one would never recur exactly. */
function errorText(given: string): string {
  const text = oneLine(Buffer.from(given).toString());
  if (text.length >= ERROR_TEXT.least && text.length <= ERROR_TEXT.most) return text;
  const message = `--when takes ${ERROR_TEXT.least} to ${ERROR_TEXT.most} characters, so nothing was stored.`;
  throw new MemnyxError("usage", message, 'Give the part of the error that is the same each time, as in "ECONNRESET".');
}

/** Readers look for a cited path from the top of the work tree, and the user may be in a subfolder. */
function fromTheTop({ env, here: { root } }: Scope, evidence: string): string {
  const [name, place] = splitPlace(evidence);
  const path = pathFromTop(root, env.cwd, name);
  // A relative name that is no file may be a commit, a link or prose.
  if (!path || !(isAbsolute(name) || existsSync(join(root, path)))) return evidence;
  return `${path}${name.endsWith("/") ? "/" : ""}${place}`;
}
