import { citedPaths } from "../../model/entry/cited-paths.js";
import type { Kind } from "../../model/entry/entry.js";
import type { Finding } from "../../model/finding.js";
import type { Session } from "../../model/session/session.js";
import { report } from "../pull-request/findings.js";
import type { CheckContext } from "../pull-request/head-and-base.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";

/** These speak of what is yet to be, or of a moment that has passed. */
const UNCHECKED_KINDS: Kind[] = ["followup", "question", "breadcrumb"];

/** The paths that a session's entries cite and the head lacks. A path may be cited by its end, as `auth/login.ts`. */
export async function missingPaths(
  setting: CheckContext,
  pull: PullRequestChanges,
  session: Session,
): Promise<Finding[]> {
  const superseded = new Set(session.entries.flatMap(({ supersedes }) => supersedes));
  const citations = session.entries
    .filter(({ id, kind }) => !superseded.has(id) && !UNCHECKED_KINDS.includes(kind))
    .flatMap(({ text, why, evidence, start }) =>
      citedPaths([text, why, ...evidence].join("\n")).map((cited) => ({ cited, line: start + 1 })),
    )
    .filter(({ cited }) => !cited.startsWith("../"));
  if (citations.length === 0) return [];

  const listing = `/${[...(await pull.pathsAtHead())].join("/\n/")}/`;
  const absent = citations.filter(({ cited }) => !listing.includes(`/${cited.replace(/\/$/, "")}/`));
  const ignored = absent.length > 0 ? await ignoredNames(setting, pull) : [];
  return absent
    .filter(({ cited }) => !ignored.some((name) => `/${cited}/`.includes(`/${name}/`)))
    .map(({ cited, line }) =>
      report("missing-path", {
        path: session.path,
        line,
        message: `This entry cites ${cited}, which the branch does not have.`,
        hint: "Correct the path in the entry, or commit the file.",
      }),
    );
}

/** What the top .gitignore names outright, such as `dist/`, exists though no commit has it. */
async function ignoredNames({ reader }: CheckContext, { head }: PullRequestChanges): Promise<string[]> {
  const [file] = await reader.diff(undefined, head.commit, ".gitignore");
  const [bytes] = (await reader.readBlobs(file?.after ? [file.after.blob] : [])).values();
  const lines = (bytes?.toString() ?? "").split("\n");
  return lines.map((line) => line.trim().replaceAll(/^(\*\*)?\/|\/\**$/g, "")).filter(Boolean);
}
