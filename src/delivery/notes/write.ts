import { attempt } from "../../errors.js";
import { addToNotes } from "../../git/history/notes.js";
import { sessionSubject } from "../../model/session/commit-message.js";
import { noteLine } from "../../model/session/note.js";
import type { Session } from "../../model/session/session.js";
import type { RepositoryScope } from "../../project/scope.js";

/** Links commits to their session. Notes can be rebuilt, so a failure here stops nothing. */
export function writeNotes({ repository }: RepositoryScope, session: Session, commits: readonly string[]): void {
  const lines = [noteLine(session)];
  attempt(() =>
    addToNotes(repository.git, new Map(commits.map((commit) => [commit, lines])), sessionSubject("note", session.id)),
  );
}
