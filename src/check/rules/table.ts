import { citedCodeChanged } from "./cited-code-changed.js";
import { configChanged } from "./config-changed.js";
import { conflicts } from "./conflicts.js";
import { disputed } from "./disputed.js";
import { expectedSessions } from "./expected-sessions.js";
import { foreignEdits } from "./foreign-edits.js";
import { missingPath } from "./missing-path.js";
import { noSession } from "./no-session.js";
import { ownSessions } from "./own-sessions.js";
import { removedEntries } from "./removed-entries.js";
import type { CheckRule } from "./rule.js";
import { secrets } from "./secrets.js";
import { wellFormed } from "./well-formed.js";

/** Every rule of `check`. Judges of the same kind run in this order. */
export const CHECK_RULES: readonly CheckRule[] = [
  configChanged,
  ownSessions,
  removedEntries,
  expectedSessions,
  secrets,
  wellFormed,
  conflicts,
  noSession,
  missingPath,
  citedCodeChanged,
  foreignEdits,
  disputed,
];
