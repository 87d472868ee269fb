export type Severity = "error" | "warning" | "notice";

/** Something that `check`, `audit` or `doctor` reports. */
export interface Finding {
  /** A stable, kebab-case name. */
  rule: string;
  severity: Severity;
  /** Relative to the top of the work tree; null when no one file is at fault. */
  path: string | null;
  /** One-based. */
  line: number | null;
  message: string;
  /** The next step, as a command where there is one. */
  hint: string;
}
