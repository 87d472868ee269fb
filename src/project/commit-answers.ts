import type { CommitReader } from "../git/run.js";
import { isShallow } from "../git/shallow.js";
import { type Cache, CacheTable } from "../store/cache.js";
import type { RepositoryScope } from "./scope.js";

/** One table for all who ask in a scope, since each would otherwise save the file without the others' answers. */
const tables = new WeakMap<Cache, CacheTable<string>>();

/**
 * Asks git each question once. It is for questions that name commits by their ids, whose answers cannot change. A
 * failure is not kept, since a fetch may mend it. Nor is anything in a shallow clone, where a fetch changes ancestry.
 */
export function rememberingAnswers({ repository, cache }: Pick<RepositoryScope, "repository" | "cache">): CommitReader {
  if (isShallow(repository)) return repository.git;
  return {
    ask(args) {
      const answers = tables.get(cache) ?? new CacheTable(cache, "commits");
      tables.set(cache, answers);
      const question = JSON.stringify(args);
      const known = answers.get(question);
      if (known !== undefined) return known;
      const answer = repository.git.ask(args);
      if (answer === undefined) return undefined;
      answers.set(question, answer);
      answers.save();
      return answer;
    },
  };
}
