import type { Commit } from "../../git/history/commit-graph.js";
import { readBlobs } from "../../git/objects.js";
import { allowHint, anyHoldsSecret, findSecrets, type Secret } from "../../model/secrets.js";
import type { RepositoryScope } from "../../project/scope.js";

export interface CommittedSecret extends Secret {
  commit: string;
  path: string;
}

type ReadBlobs = (blobs: string[]) => Map<string, string> | Promise<Map<string, string>>;

/** The secrets that these commits add to memory, each once: one that a later commit removes is in history still. */
export async function secretsAddedBy(
  commits: readonly Commit[],
  readRaw: ReadBlobs,
  allowed: readonly string[],
): Promise<CommittedSecret[]> {
  // In a file that was saved as UTF-16, a zero byte follows each letter of a token.
  const read = async (blobs: string[]) =>
    new Map([...(await readRaw(blobs))].map(([blob, text]) => [blob, text.replaceAll("\0", "")]));
  const changes = commits
    .toReversed()
    .flatMap(({ id, changes }) => changes.map((change) => ({ ...change, commit: id })));
  const texts = await read(changes.flatMap(({ blob }) => blob ?? []));
  if (!(await anyHoldsSecret(texts.values(), allowed))) return [];

  const found = new Map<string, CommittedSecret>();
  for (const { commit, path, blob, previous } of changes) {
    const secrets = await findSecrets(texts.get(blob ?? "") ?? "", allowed);
    const unseen = secrets.filter(({ fingerprint }) => !found.has(fingerprint));
    const before = unseen.length > 0 ? await findSecrets([...(await read(previous)).values()].join("\n")) : [];
    for (const secret of unseen) {
      const isOld =
        found.has(secret.fingerprint) || before.some(({ fingerprint }) => fingerprint === secret.fingerprint);
      if (!isOld) found.set(secret.fingerprint, { ...secret, commit, path });
    }
  }
  return [...found.values()];
}

export function removalHint(secret: CommittedSecret): string {
  return `Take it out of that commit with \`git rebase -i ${secret.commit.slice(0, 10)}^\`. ${allowHint(secret)}`;
}

export async function outgoingSecrets(
  { repository, config }: RepositoryScope,
  commits: readonly Commit[],
): Promise<string[]> {
  const secrets = await secretsAddedBy(commits, (blobs) => readBlobs(repository.git, blobs), config.secrets.allow);
  return secrets.map((secret) => {
    const place = `${secret.path}:${secret.line} in commit ${secret.commit.slice(0, 10)}`;
    return `${place} holds what looks like a secret (${secret.rule}). ${removalHint(secret)}`;
  });
}
