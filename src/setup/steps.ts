import { agents } from "./agents/step.js";
import { ci } from "./ci/step.js";
import { gitHooks } from "./hooks/step.js";
import { memoryFolder } from "./memory-folder.js";
import { mergeDriver } from "./merge-driver.js";
import { notes } from "./notes.js";
import type { SetupStep } from "./plan/step.js";
import { runtime } from "./runtime.js";

/** In the order of installing. The runtime is first, so that nothing ever names it before it is there. */
export const STEPS: readonly SetupStep[] = [runtime, memoryFolder, gitHooks, mergeDriver, notes, agents, ci];
