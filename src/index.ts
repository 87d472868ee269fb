export type { BriefOptions, BriefResult } from "./brief/write.js";
export type { Patch } from "./curation/document/patch.js";
export type { FoldResult } from "./delivery/foldable.js";
export type { Delivery } from "./delivery/judging/verdict.js";
export type { SyncNotesResult } from "./delivery/notes/exchange.js";
export { createEnv, type Env, type Progress } from "./env.js";
export { type ErrorCode, MemnyxError } from "./errors.js";
export type { ChangedCitation } from "./freshness/branch-changes.js";
export type { Drift } from "./freshness/drift.js";
export type { RelatedEntry } from "./freshness/related.js";
export type { CitationVerdict } from "./freshness/verdicts.js";
export {
  abandon,
  checkpoint,
  confirm,
  finalize,
  fold,
  forget,
  remember,
  rescue,
  start,
} from "./library/in-order.js";
export type { SectionPolicies, SectionPolicy } from "./merge/basics/policies.js";
export type {
  Conflict,
  ConflictStyle,
  MergeOptions,
  MergeResult,
} from "./merge/basics/result.js";
export type { ConflictReason, Side } from "./merge/basics/three-way.js";
export type { Decay, Kind } from "./model/entry/entry.js";
export type { Finding, Severity } from "./model/finding.js";
export type { Authority, Identity } from "./model/roster.js";
export type { Digest, DigestEntry } from "./model/session/digest.js";
export type { State } from "./model/session/marker.js";
export { merge } from "./model/session/merge.js";
export type { AbandonResult } from "./operations/abandon.js";
export { type AuditOptions, type AuditResult, audit } from "./operations/audit.js";
export { brief } from "./operations/brief.js";
export { type CheckOptions, type CheckResult, check } from "./operations/check.js";
export type { CheckpointOptions, CheckpointResult } from "./operations/checkpoint.js";
export type { ConfirmOptions, ConfirmResult } from "./operations/confirm.js";
export type { FinalizeOptions, FinalizeResult } from "./operations/finalize.js";
export type { FoldOptions } from "./operations/fold.js";
export type { ForgetOptions, ForgetResult } from "./operations/forget.js";
export { type MergeFileOptions, type MergeFileResult, mergeFile } from "./operations/merge-file.js";
export { type RebuildNotesResult, rebuildNotes } from "./operations/notes/rebuild.js";
export { type SyncNotesOptions, syncNotes } from "./operations/notes/sync.js";
export {
  type HistoryEntry,
  type RecalledEntry,
  type RecallOptions,
  type RecallResult,
  recall,
} from "./operations/recall.js";
export { type ReconcileOptions, type ReconcileResult, reconcile } from "./operations/reconcile.js";
export type { RememberOptions, RememberResult } from "./operations/remember.js";
export { type ReportOptions, type ReportResult, report } from "./operations/report.js";
export type { Rescued, RescueOptions, RescueResult } from "./operations/rescue.js";
export { type SourcesOptions, type SourcesResult, sources } from "./operations/sources.js";
export type { StartOptions, StartResult } from "./operations/start.js";
export { type SessionStatus, type StatusOptions, type StatusResult, status } from "./operations/status.js";
export { type WhyOptions, type WhyResult, type WhySession, why } from "./operations/why.js";
export { type WorkstreamsResult, workstreams } from "./operations/workstreams.js";
export type { SessionOptions, WriteOptions } from "./project/options.js";
export type { RecordStatus } from "./search/catalog/source-contents.js";
export { type DoctorOptions, type DoctorResult, doctor } from "./setup/doctor.js";
export { type InitResult, init, type SetupResult } from "./setup/init.js";
export type { ChangeReport } from "./setup/plan/changes.js";
export type { InitOptions } from "./setup/plan/step.js";
export type { CommitAdvice } from "./setup/plan/to-commit.js";
export { type UninstallOptions, uninstall } from "./setup/uninstall.js";
export {
  addProject,
  initWorkspace,
  listProjects,
  type ProjectOptions,
  removeProject,
  updateProject,
  type WorkspaceResult,
} from "./setup/workspace/commands.js";
