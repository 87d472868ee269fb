import type { Scope } from "../../project/scope.js";
import { today } from "../../text/time.js";
import type { PreparedItem } from "../document/patch.js";
import { NOTHING_RECORDED, type Recorded, readRecorded } from "./recorded.js";

const IN_PROJECT = /^(?:\.\/)?projects\/([a-z][a-z0-9-]*)(?:\/|$)/;

/**
 * What one scope of a workspace has for its documents; undefined for a project that was not touched. A project is
 * touched by a session of its own that is open or was finalized today, and by the workspace session's entries whose
 * evidence is in it.
 */
export async function recordedFor(
  scope: Scope,
  { top, recorded }: { top: Scope; recorded: Recorded },
): Promise<Recorded | undefined> {
  const slugs = (top.placement?.workspace.projects ?? []).filter(({ path }) => path).map(({ slug }) => slug);
  const homesOf = ({ evidence = [] }: PreparedItem) =>
    slugs.filter((slug) => evidence.some((path) => projectOf(path) === slug));
  if (scope === top) return { ...recorded, items: recorded.items.filter((item) => homesOf(item).length === 0) };

  const slug = scope.placement?.slug ?? "";
  const ownPaths = (paths: string[] = []) =>
    paths.filter((path) => (projectOf(path) ?? slug) === slug).map((path) => path.replace(IN_PROJECT, "") || ".");
  const handed = recorded.items
    .filter((item) => homesOf(item).includes(slug))
    .map((item) => ({ ...item, evidence: ownPaths(item.evidence) }));
  // A session that is named is the workspace's own.
  const env = { ...scope.env, variables: { ...scope.env.variables, MEMNYX_SESSION: undefined } };
  const latest = await readRecorded({ ...scope, env }, undefined);
  const date = today(env.now());
  const own = latest.session && (latest.statedOn ?? date) === date ? latest : NOTHING_RECORDED;
  const items = [...own.items, ...handed];
  return own.session || items.length > 0 ? { ...own, items } : undefined;
}

function projectOf(path: string): string | undefined {
  return IN_PROJECT.exec(path)?.[1];
}
