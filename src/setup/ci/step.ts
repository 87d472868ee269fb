import { attempt } from "../../errors.js";
import { sameText } from "../../markdown/lines.js";
import type { RepositoryScope } from "../../project/scope.js";
import { readText } from "../../store/files.js";
import { pathWithin } from "../../store/paths.js";
import { hasBlock, withoutBlock } from "../plan/blocks.js";
import { type SetupChange, setFile } from "../plan/changes.js";
import type { SetupPlan, SetupStep } from "../plan/step.js";
import { stagesFor, withInclude } from "./gitlab-include.js";
import { isUnedited, renderPipeline } from "./pipeline.js";
import { chooseSource } from "./source.js";
import { VENDORED_COPIES, VENDORED_HEADER, vendoredBundle } from "./vendored.js";

const SYSTEMS = {
  github: {
    pipeline: ".github/workflows/memnyx.yml",
    vendored: VENDORED_COPIES.github,
    base: "$(git rev-parse HEAD^1)",
    summary: "checks pull requests, and folds at most once a day",
  },
  gitlab: {
    pipeline: ".gitlab/memnyx.yml",
    vendored: VENDORED_COPIES.gitlab,
    base: "$CI_MERGE_REQUEST_DIFF_BASE_SHA",
    summary: "checks merge requests; to have it fold too, set the CI/CD variable MEMNYX_TOKEN",
  },
};
const GITLAB_CI = ".gitlab-ci.yml";
const CHECK_NAME = "memnyx-check";

/** The pipeline that checks pull requests and folds. */
export const ci: SetupStep = {
  area: "CI",
  isAllCommitted: true,
  async install({ scope, options }) {
    if (!options.ci) return { changes: [] };
    const { repository } = scope;
    const system = SYSTEMS[options.ci];
    const source = await chooseSource(repository.root, options.from, system.vendored);
    const branch = scope.store.refs().defaultBranch ?? repository.branch ?? "main";
    const stages = stagesFor(options.ci === "gitlab" ? (read(scope, GITLAB_CI) ?? "") : "");
    const existing = read(scope, system.pipeline);
    const words = {
      BASE: system.base,
      BRANCH: JSON.stringify(branch),
      STAGE: JSON.stringify(stages.check),
      LAST_STAGE: JSON.stringify(stages.last),
      // A branch may require the job by its older name, and every pull request would then wait for it for ever.
      CHECK_NAME: existing === undefined || existing.includes(CHECK_NAME) ? CHECK_NAME : "check",
    };
    const isEdited = existing !== undefined && !isUnedited(existing);
    const needsCopy = isEdited ? existing.includes(system.vendored) : source.isVendored;
    const include = options.ci === "gitlab" ? planInclude(scope) : undefined;
    const edited = `${system.pipeline} has been edited, so it was left as it is. Delete it to have it written anew.`;
    return {
      changes: [
        ...(isEdited ? [] : write(scope, system.pipeline, renderPipeline(options.ci, source, words))),
        ...(needsCopy ? write(scope, system.vendored, vendoredBundle()) : removeCopy(scope, system.vendored)),
        ...(include?.changes ?? []),
      ],
      warnings: [...(isEdited ? [edited] : source.warnings), ...(include?.warnings ?? [])],
      summary: system.summary,
    };
  },

  uninstall(scope) {
    const plan: SetupPlan & { warnings: string[] } = { changes: [], warnings: [] };
    for (const system of Object.values(SYSTEMS)) {
      const existing = readUnlessLinked(scope, system.pipeline);
      if (existing === undefined) continue;
      if (!isUnedited(existing)) {
        plan.warnings.push(`${system.pipeline} has been edited, so it was kept. Delete it to stop the pipeline.`);
        continue;
      }
      plan.changes.push(...write(scope, system.pipeline, undefined), ...removeCopy(scope, system.vendored));
      const main = system === SYSTEMS.gitlab ? (read(scope, GITLAB_CI) ?? "") : "";
      if (hasBlock(main)) plan.changes.push(...write(scope, GITLAB_CI, withoutBlock(main) || undefined));
      else if (main.includes(system.pipeline)) plan.warnings.push(`Take ${system.pipeline} out of ${GITLAB_CI}.`);
    }
    return plan;
  },
};

function read({ repository }: RepositoryScope, path: string): string | undefined {
  return readText(pathWithin(repository.root, path));
}

/** `init` writes nothing behind a symbolic link, so there is nothing of ours to take out. */
function readUnlessLinked(scope: RepositoryScope, path: string): string | undefined {
  const { value, fault } = attempt(() => read(scope, path));
  if (fault && fault.code !== "unsafe-path") throw fault;
  return value;
}

/** A checkout's line endings are no reason to write a file again. */
function write(scope: RepositoryScope, path: string, text: string | undefined): SetupChange[] {
  return sameText(read(scope, path), text) ? [] : setFile(pathWithin(scope.repository.root, path), text);
}

function removeCopy(scope: RepositoryScope, path: string): SetupChange[] {
  return read(scope, path)?.startsWith(VENDORED_HEADER) ? write(scope, path, undefined) : [];
}

function planInclude(scope: RepositoryScope): SetupPlan {
  const { pipeline } = SYSTEMS.gitlab;
  const text = withInclude(read(scope, GITLAB_CI) ?? "", pipeline);
  if (text !== undefined) return { changes: write(scope, GITLAB_CI, text) };
  return { changes: [], warnings: [`Add \`- local: ${pipeline}\` to the \`include\` of ${GITLAB_CI}.`] };
}
