import { folderLayout, isArchive, LESSONS } from "../model/layout.js";
import type { SourceContents } from "../search/catalog/source-contents.js";
import { contentsOfFiles } from "./reading/folders.js";
import type { Reading } from "./reading/reading.js";

/** In a project of a workspace: what the workspace knows, for all its projects. */
export async function workspaceMemory({ scope, files }: Reading): Promise<SourceContents> {
  const root = scope.placement?.workspace.root;
  if (root === undefined || root === scope.here.root) return { entries: [] };
  const texts = files.markdownUnder(root, ".claude/memory").map((path) => ({ path, text: files.text(root, path) }));
  const origin = { root, reach: "workspace" } as const;
  const layout = folderLayout(() => false);
  const archives = files.markdownUnder(root, layout.archiveFolder).filter((path) => isArchive(layout, path));
  const lessons = await contentsOfFiles(
    files,
    [
      ...texts.filter(({ path }) => path === LESSONS),
      ...archives.map((path) => ({ path, text: files.text(root, path) })),
    ],
    { ...origin, format: "durable" },
  );
  const others = await contentsOfFiles(
    files,
    texts.filter(({ path }) => path !== LESSONS),
    { ...origin, format: "foreign" },
  );
  return { entries: [...lessons.entries, ...others.entries] };
}
