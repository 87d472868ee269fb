import { configuredServers } from "../../agents/mcp-servers.js";
import { PROFILES } from "../../agents/profiles.js";
import { cloneAround } from "../../git/clone-files.js";
import { withoutComments } from "../../markdown/comments.js";
import { parseDocument } from "../../markdown/document.js";
import { parseListItem } from "../../markdown/list-item.js";
import { allSections, listItems, sectionTree } from "../../markdown/sections.js";
import { LESSONS } from "../../model/layout.js";
import { namedBranch } from "../../model/session/marker.js";
import { type Placement, settingsFolders } from "../../project/workspace/placement.js";
import { WORKSPACE_SLUG } from "../../project/workspace/registry.js";
import { IDENTITY_FILE } from "../../project/workspace/workspace.js";
import type { FileReader } from "../../sources/reading/file-reader.js";
import { listFolder } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { count, quoted } from "../../text/display.js";
import { describeActiveSession } from "../../workstreams/claims.js";
import { activityIn, type ScopedSession } from "../parts/activity.js";
import type { BriefContext } from "../parts/context.js";
import { type BriefSection, plainSection } from "../parts/layout.js";
import { outcomeLine } from "./workstreams.js";

/** The parts of a brief that only a workspace has. */
export async function recapSections(context: BriefContext, placement: Placement): Promise<BriefSection[]> {
  const { scope, files } = context.reading;
  const { workspace, slug, standing } = placement;
  const { active, last } = await activityIn(workspace, files);
  const identity = identityLines(files.text(workspace.root, IDENTITY_FILE));
  const skills = slug === WORKSPACE_SLUG ? [] : skillsIn(files, scope.here.root);
  const facts = [
    `${quoted(workspace.root)}: this is ${describeStanding(placement)}.`,
    `- Last session: ${last ? describeLast(last) : "none"}`,
    `- MCP servers: ${await describeServers(context, placement)}`,
    `- Lessons: ${countLessons(files, [...new Set([workspace.root, placement.root])])}`,
    ...(skills.length > 0 ? [`- Project skills: ${quoted(skills.join(", "), 500)}`] : []),
    `- Identity: ${identity.length > 0 ? "loaded" : `placeholder (fill in ${IDENTITY_FILE})`}`,
  ];
  const shown = new Set([context.session, ...(context.work?.others ?? []).map(({ session }) => session)]);
  const elsewhere = active.filter(({ id }) => !shown.has(id)).map((one) => describeActive(one, scope.env.now()));
  const projects = workspace.projects.map(
    (one) => `- ${one.slug}${one.description && `: ${quoted(one.description, 100)}`}`,
  );
  const choice = "To work in one, add `-C projects/SLUG` to each command.";
  return [
    plainSection("Workspace", facts, 0.2),
    plainSection("Active sessions elsewhere", elsewhere, 0.1),
    plainSection("Identity", identity, 0.1),
    plainSection("Projects", standing === "workspace" && projects.length > 0 ? [choice, ...projects] : [], 0.1),
  ];
}

function describeStanding({ standing, slug }: Placement): string {
  return {
    project: `project ${slug}`,
    "external-clone": `project ${slug} (external clone)`,
    workspace: "workspace-level work",
    unregistered: "an unregistered project",
  }[standing];
}

function describeLast({ id, scope, workstream, outcome, goal }: ScopedSession): string {
  const summary = outcome ?? goal;
  const place = [scope, workstream].filter(Boolean).join(", ");
  return `${quoted(id)} (${quoted(place)})${summary ? `: ${outcomeLine(summary, 160)}` : ""}`;
}

function describeActive({ id, scope, workstream, item, startedAt, branch }: ScopedSession, now: Date): string {
  const claim = { session: id, item: item ?? null, startedAt, branch: namedBranch(branch) ?? null };
  return `- ${quoted([scope, workstream].filter(Boolean).join(", "))}: ${describeActiveSession(claim, now)}`;
}

/** What it says besides headings, comments and labels that were never filled in. */
function identityLines(text: string | undefined): string[] {
  const isUnfilled = /^(?:[^:]{1,40}:\*{0,3}\s*)?(?:[_*]*[([<{].*[)\]>}][_*]*|TODO|TBD)?$/i;
  return withoutComments(text ?? "")
    .split(/[\r\n]+/)
    .filter((line) => !line.trimStart().startsWith("#"))
    .map((line) => parseListItem(line.trim()).content)
    .filter((content) => !isUnfilled.test(content))
    .map((content) => `- ${quoted(content)}`);
}

function countLessons(files: FileReader, roots: readonly string[]): string {
  const totals = new Map<string, number>();
  for (const root of roots) {
    for (const section of allSections(sectionTree(parseDocument(files.text(root, LESSONS, { quiet: true }) ?? "")))) {
      const title = (section.heading?.text ?? "other").toLowerCase();
      if (listItems(section).length > 0) totals.set(title, (totals.get(title) ?? 0) + listItems(section).length);
    }
  }
  const singular = (title: string) => title.replace(/(?<=convention|pattern|preference)s$/, "");
  return quoted([...totals].map(([title, total]) => count(total, singular(title), title)).join(", ")) || "none yet";
}

function skillsIn(files: FileReader, root: string): string[] {
  const folders = new Set(PROFILES.map(({ skillsFolder }) => skillsFolder));
  const listed = [...folders].flatMap(
    (folder) => files.attempt(() => listFolder(pathWithin(root, folder)), true) ?? [],
  );
  const names = listed.filter((name) => !/^\.|\.md$/i.test(name));
  return [...new Set(names)].sort();
}

/** Only their names: a server's command, address and variables may hold secrets. */
async function describeServers({ reading: { scope, files } }: BriefContext, placement: Placement): Promise<string> {
  const folders = settingsFolders(scope.here.root, placement);
  const { variables } = scope.env;
  // A branch can call itself a workspace, and that must not be what makes us read the user's own settings.
  const isUsersChoice =
    variables.MEMNYX_WORKSPACE || placement.standing === "external-clone" || !cloneAround(placement.workspace.root);
  const { servers, problems } = await configuredServers(folders, isUsersChoice ? variables : {});
  files.warnings.push(...problems.map(({ message, hint }) => `Not read: ${message} ${hint}`));
  const names = servers.map(({ name, isUserWide: isUsers, isSemanticMemory }) => {
    const notes = [...(isUsers ? ["user-wide"] : []), ...(isSemanticMemory ? ["a semantic memory"] : [])];
    return notes.length > 0 ? `${name} (${notes.join(", ")})` : name;
  });
  const own =
    placement.standing === "external-clone"
      ? " This clone uses its own servers and settings, not the workspace's."
      : "";
  return `${quoted([...new Set(names)].join(", "), 500) || "none configured"}.${own}`;
}
