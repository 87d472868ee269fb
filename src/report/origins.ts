import { attempt } from "../errors.js";
import { isSessionId } from "../model/naming.js";
import { type Marker, namedBranch } from "../model/session/marker.js";
import { readMarker } from "../model/session/marker-syntax.js";
import { type MemoryEntry, sourceOf } from "../search/catalog/source-contents.js";
import type { Reading } from "../sources/reading/reading.js";
import type { LandingCommit, SessionOrigin } from "./data.js";
import { pullRequestIn } from "./pull-requests.js";

export function sessionOf(entry: MemoryEntry): string | undefined {
  const source = sourceOf(entry);
  return entry.origin.format !== "foreign" && isSessionId(source) ? source : undefined;
}

/** Where each of these sessions came from. Its marker says which pull request it was in, or else the commit that landed it. */
export function originsOf(reading: Reading, ids: readonly string[]): SessionOrigin[] {
  const markers = markersOf(reading, ids);
  const landings = new Map(ids.length > 0 ? landingsIn(reading) : []);
  return ids.map((id) => {
    const { branch, agent, pr } = markers.get(id) ?? {};
    const { landing, pullRequest } = landings.get(id) ?? {};
    return {
      id,
      branch: namedBranch(branch),
      agent,
      pullRequest: pr === undefined ? pullRequest : `#${pr}`,
      landing,
    };
  });
}

type Facts = Pick<Marker, "branch" | "agent" | "pr">;

/** From the file here, else from the journal, else from the default branch, which this one may be behind. */
function markersOf({ scope, files, refs }: Reading, ids: readonly string[]): Map<string, Facts> {
  const { layout, journal, store, here } = scope;
  const markers = new Map<string, Facts>();
  function take(id: string, text: string | undefined): void {
    const marker = text && attempt(() => readMarker(text, id, layout.session(id))).value;
    // A part of a string keeps all of it alive, and a copy does not.
    if (marker) markers.set(id, structuredClone({ branch: marker.branch, agent: marker.agent, pr: marker.pr }));
  }

  const root = store.rootOf(here);
  for (const id of ids) take(id, files.text(root, layout.session(id), { quiet: true }) ?? journal.get(id)?.text);
  const tip = refs.defaultTips[0]?.tip;
  const missing = ids.filter((id) => !markers.has(id));
  if (!tip) return markers;
  const landed = store.committed.textsAt(tip, missing.map(layout.session));
  for (const id of missing) take(id, landed.get(layout.session(id)));
  return markers;
}

type Landed = [session: string, { landing: LandingCommit; pullRequest: string | undefined }];
const CACHE_NAME = "landings.json";

/** Newest first, so that in a map a session's first landing stands. History is walked once, and then only what is new. */
function landingsIn({ scope: { store, cache, layout }, refs, history }: Reading): Landed[] {
  const tip = refs.defaultTips[0]?.tip;
  if (!tip) return [];
  const cut = history.cut();
  const key = [layout.dir, ...cut].join(" ");
  const seen = cache.readValue<{ tip: string; landed: Landed[] }>(CACHE_NAME, key);
  if (seen?.tip === tip) return seen.landed;

  const { commits, reachesSince } = store.committed.landings(tip, seen?.tip);
  const gained = (commits ?? [])
    .filter(({ id }) => !cut.has(id))
    .flatMap((commit) => {
      const landing = { commit: commit.id.slice(0, 10), date: commit.date, subject: commit.subject };
      const sessions = commit.paths.flatMap((path) => layout.sessionAt(path) ?? []);
      return sessions.map((id): Landed => [id, { landing, pullRequest: pullRequestIn(commit) }]);
    });
  const landed = [...gained, ...((reachesSince && seen?.landed) || [])];
  if (commits) cache.writeValue(CACHE_NAME, { tip, landed }, key);
  return landed;
}
