import type { Finding } from "../model/finding.js";
import { isShared, type RepositoryScope } from "../project/scope.js";
import { agents } from "./agents/step.js";
import { ci } from "./ci/step.js";
import { examineGh } from "./gh.js";
import { committedHooks, gitHooks } from "./hooks/step.js";
import { localFolder, memoryFolder } from "./memory-folder.js";
import { mergeDriver } from "./merge-driver.js";
import { earlierNotes, notes } from "./notes.js";
import type { InitOptions, SetupStep } from "./plan/step.js";
import { runtime } from "./runtime.js";

/** In the order of installing. The runtime is first, so that nothing ever names it before it is there. */
const SHARED_STEPS = [runtime, memoryFolder, committedHooks, gitHooks, mergeDriver, notes, agents, ci];
const LOCAL_STEPS = [runtime, localFolder, gitHooks, mergeDriver, earlierNotes, agents];

/** How a clone is set up. */
export interface Setup {
  steps: readonly SetupStep[];
  /** False with `--local` and `--clone`. */
  mayEditWorkTree: boolean;
  /** What `doctor` looks at that no step sets up. */
  examineForge(scope: RepositoryScope): Finding[];
}

export function setupOf(scope: RepositoryScope, { local, clone }: Pick<InitOptions, "local" | "clone"> = {}): Setup {
  return isShared(scope) && !local
    ? { steps: SHARED_STEPS, mayEditWorkTree: !clone, examineForge: examineGh }
    : { steps: LOCAL_STEPS, mayEditWorkTree: false, examineForge: () => [] };
}
