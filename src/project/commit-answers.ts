import { join } from "node:path";
import type { CommitReader } from "../git/run.js";
import { isShallow } from "../git/shallow.js";
import { ContentCache } from "../store/content-cache.js";
import { cacheDirOf } from "../store/state.js";
import type { Scope } from "./scope.js";

/**
 * Asks git each question once. It is for questions that name commits by their ids, whose answers cannot change. A
 * failure is not kept, since a fetch may mend it. Nor is anything in a shallow clone, where a fetch changes ancestry.
 */
export function rememberingAnswers({ repository, stateDir, dryRun }: Scope): CommitReader {
  if (isShallow(repository)) return repository.git;
  let answers: ContentCache<string> | undefined;
  return {
    ask(args) {
      answers ??= new ContentCache(join(cacheDirOf({ stateDir }), "commits"));
      const question = JSON.stringify(args);
      const known = answers.get(question);
      if (known !== undefined) return known;
      const answer = repository.git.ask(args);
      if (answer === undefined) return undefined;
      answers.set(question, answer);
      if (!dryRun) answers.save();
      return answer;
    },
  };
}
