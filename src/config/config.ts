import type { SectionPolicy } from "../merge/basics/policies.js";

/** `.memnyxrc` with its defaults filled in. `.memnyxrc.example` explains each key. */
export interface Config {
  dir: string;
  defaultBranch?: string | undefined;
  fold: "auto" | "finalize" | "merge";
  prePush: "rescue" | "warn" | "strict";
  commit?: { signOff?: boolean | undefined } | undefined;
  gh: { enabled: boolean; timeoutSeconds: number };
  merge: { files: string[]; sections: Record<string, SectionPolicy> };
  secrets: { allow: string[] };
  notes: { push: boolean; timeoutSeconds: number };
  check: { require: boolean; skipLabel: string; ignorePaths: string[]; bots: string[] };
  brief: { budget: number; preflightSeconds: number };
  reminders?: { prompt: boolean; file: boolean; failure: boolean; subagent: boolean; stop: boolean } | undefined;
  sources: {
    discover: boolean;
    paths: string[];
    exclude: string[];
    hosted?: { url: string; tokenVariable: string; timeoutSeconds: number } | undefined;
  };
  reconcile: { archiveDir: string };
  audit: { idleDays: number };
}
