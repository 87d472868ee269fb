import type { Session } from "../model/session/session.js";
import { isShared, type Locked, type Scope } from "../project/scope.js";
import type { SessionProblem } from "../sessions/notice.js";
import type { JournaledSession } from "../sessions/save.js";
import type { Opening, SessionRecord } from "../store/journal.js";
import { BY_COMMITS } from "./by-commits.js";
import type { Committed } from "./commit-sessions.js";
import type { FoldResult } from "./foldable.js";
import { IN_PLACE } from "./in-place.js";
import type { SurveyOptions } from "./judging/survey.js";
import type { DeliveryVerdict } from "./judging/verdict.js";

/** How a scope's sessions reach its shared memory: by commits, or in place where git does not carry them. */
export interface Transport<S extends Scope = Scope> {
  /** Throws if nothing can be committed here now. `command` is what to run again. */
  requireReady(scope: S, command: string): void;
  /** What is wrong with this clone's set-up, and could keep a session from arriving. */
  setUpWarnings(scope: S): string[];
  /** Saves a session and commits it to its own branch. `command` is what to run again if that is not possible. */
  commit(scope: Locked<S>, tracked: JournaledSession, verb: string, command: string): Promise<Committed>;
  /** The same for one that has just been finalized, whose work is recorded too. */
  commitFinalized(scope: Locked<S>, tracked: JournaledSession): Promise<Committed>;
  /** Whether finalizing this session also folds it. `asked` is `finalize --fold`. */
  isFoldDue(scope: S, record: SessionRecord, asked: boolean): boolean;
  fold(scope: Locked<S>, session: Session): FoldResult;
  foldAll(scope: Locked<S>, options: { onOwnBranch?: boolean | undefined }): Promise<FoldResult>;
  /** A session that the journal has never seen, and that only another branch may hold. */
  findElsewhere(scope: Locked<S>, wanted: string): Promise<SessionRecord | undefined>;
  /** The one judgement of how far each session has come. It takes the lock itself. */
  deliveries(scope: S, question: DeliveryQuestion): Promise<Deliveries>;
}

export function transportOf(scope: Scope): Transport {
  return isShared(scope) ? BY_COMMITS : IN_PLACE;
}

export interface DeliveryQuestion extends Pick<SurveyOptions, "only" | "pullRequest"> {
  /** Also give the sessions that have landed, were abandoned, or were only opened. */
  all?: boolean | undefined;
}

export interface SessionDelivery extends DeliveryVerdict {
  id: string;
  /** Undefined for one that has no file yet, or whose file cannot be read. */
  session?: Session | undefined;
  record?: (Opening & Partial<SessionRecord>) | undefined;
  /** What to tell the user who has just finalized it. */
  advice?: string[];
}

export interface Deliveries {
  /** Of two for one session, the first is the better informed. */
  sessions: SessionDelivery[];
  problems: SessionProblem[];
}
