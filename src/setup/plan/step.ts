import type { MemnyxError } from "../../errors.js";
import type { Finding } from "../../model/finding.js";
import type { WriteOptions } from "../../project/options.js";
import type { RepositoryScope } from "../../project/scope.js";
import type { SetupChange } from "./changes.js";

export const CI_SYSTEMS = ["github", "gitlab"] as const;

export interface InitOptions extends WriteOptions {
  /** Set husky up in a Node project, and commit the hooks through it. */
  husky?: boolean | undefined;
  /** Keep all memory out of the work tree and the remote. */
  local?: boolean | undefined;
  /** Set up this clone only, and change nothing in the work tree. */
  clone?: boolean | undefined;
  /** Allow edits to a hooks folder that other repositories use too. */
  sharedHooks?: boolean | undefined;
  /** The coding agents to wire in. Default: those that the repository shows signs of. */
  agents?: readonly string[] | undefined;
  ci?: (typeof CI_SYSTEMS)[number] | undefined;
  /** Where npm gets memnyx for teammates and CI: a git URL or a tarball. */
  from?: string | undefined;
}

export interface InstallContext {
  scope: RepositoryScope;
  options: InitOptions;
  /** False with `--local` and `--clone`. */
  mayEditWorkTree: boolean;
}

export interface SetupPlan {
  /** Only what differs from how things are, so that a second run plans nothing. */
  changes: SetupChange[];
  warnings?: string[];
  /** What the user has once the changes are made, in a few words. */
  summary?: string;
}

/** One thing that `init` sets up, `uninstall` undoes and `doctor` examines. A step only plans its changes. */
export interface SetupStep {
  /** Its heading in the summary that `init` prints. */
  area: string;
  /** All that it sets up is in the work tree, for the whole team. */
  isAllCommitted?: true;
  install(setup: InstallContext): SetupPlan | Promise<SetupPlan>;
  /** Takes out our part and keeps the rest. A file that nobody has edited since `init` gets its old bytes back. */
  uninstall(scope: RepositoryScope): SetupPlan | Promise<SetupPlan>;
  examine?(scope: RepositoryScope): Finding[] | Promise<Finding[]>;
}

export const RUN_INIT = "Run memnyx's `init` again.";

export function finding(
  rule: string,
  severity: Finding["severity"],
  message: string,
  hint: string,
  path: string | null = null,
): Finding {
  return { rule, severity, path, line: null, message, hint };
}

export function fromError({ code, message, hint }: MemnyxError): Finding {
  return finding(code, "error", message, hint);
}
