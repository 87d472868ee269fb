import type { Config } from "../config/config.js";
import type { Env } from "../env.js";
import { systemCode } from "../errors.js";
import { withoutRepositoryVariables } from "../git/run.js";
import { tryParseJson } from "../store/files.js";

export interface PullRequest {
  number: number;
  state: "open" | "closed" | "merged";
  head: string | undefined;
  headCommit: string | undefined;
  body: string;
}

export type GhAnswer =
  | { status: "found"; pullRequest: PullRequest }
  | { status: "none" }
  /** This project or user does without gh, which is no fault. `reason` completes "gh …". */
  | { status: "unused"; reason: string }
  | { status: "unanswered"; reason: string };

// Only fields that every gh in use knows: one unknown field fails the whole call.
const FIELDS = "number,state,headRefName,headRefOid,body";

const QUIET_AND_PLAIN = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_TELEMETRY: "false",
  NO_COLOR: "1",
  // Either of these would put colour codes into the JSON, in spite of NO_COLOR.
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
};
const EXIT_LOGGED_OUT = 4;

/** Asks gh for the pull request of the branch that is checked out at `root`. */
export function askForPullRequest(root: string, variables: Env["variables"], settings: Config["gh"]): GhAnswer {
  if (!settings.enabled) return { status: "none" };
  // Every git hook loads this file, and none of them asks gh.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = spawnSync("gh", ["pr", "view", "--json", FIELDS], {
    cwd: root,
    env: { ...withoutRepositoryVariables(variables), ...QUIET_AND_PLAIN },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
    timeout: Math.ceil(settings.timeoutSeconds * 1000),
    killSignal: "SIGKILL",
  });
  const unanswered = (reason: string): GhAnswer => ({ status: "unanswered", reason });
  const unused = (reason: string): GhAnswer => ({ status: "unused", reason });
  // A search that finds nothing ends in EACCES if one folder on PATH cannot be read.
  if (["ENOENT", "EACCES"].includes(systemCode(result.error) ?? "")) return unused("is not installed");
  if (systemCode(result.error) === "ETIMEDOUT") return unanswered(`did not answer in ${settings.timeoutSeconds} s`);
  if (result.status === EXIT_LOGGED_OUT) return unused("is logged out");
  // gh gives these answers the same exit status as a failure.
  if (/no git remotes|none of the git remotes/.test(result.stderr ?? "")) return unused("finds no remote on GitHub");
  if (/no pull requests found|not on any branch/.test(result.stderr ?? "")) return { status: "none" };
  if (result.status !== 0) return unanswered("failed");
  const pullRequest = parsePullRequest(result.stdout);
  return pullRequest ? { status: "found", pullRequest } : unanswered("gave an answer that could not be read");
}

export function describeUnanswered(answer: GhAnswer): string[] {
  if (answer.status !== "unanswered") return [];
  return [
    `gh ${answer.reason}, so the pull request could not be looked up. This answer is from git alone; \`gh.enabled: false\` in .memnyxrc stops the asking.`,
  ];
}

function parsePullRequest(output: string): PullRequest | undefined {
  const { number, state, headRefName, headRefOid, body } = tryParseJson<Record<string, unknown> | null>(output) ?? {};
  if (typeof number !== "number") return undefined;
  return {
    number,
    state: state === "MERGED" ? "merged" : state === "CLOSED" ? "closed" : "open",
    head: typeof headRefName === "string" ? headRefName : undefined,
    headCommit: typeof headRefOid === "string" && /^[0-9a-f]{40,64}$/.test(headRefOid) ? headRefOid : undefined,
    body: typeof body === "string" ? body : "",
  };
}
