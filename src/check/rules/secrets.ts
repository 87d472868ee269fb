import { removalHint, secretsAddedBy } from "../../delivery/git-hooks/outgoing-secrets.js";
import type { Finding } from "../../model/finding.js";
import { anyHoldsSecret } from "../../model/secrets.js";
import { report } from "../pull-request/findings.js";
import type { CheckContext } from "../pull-request/head-and-base.js";
import { readAll } from "../pull-request/memory-files.js";
import type { CheckPolicy } from "../pull-request/policy.js";
import type { PullRequestChanges } from "../pull-request/pull-request.js";

export async function committedSecrets(
  setting: CheckContext,
  pull: PullRequestChanges,
  terms: CheckPolicy,
): Promise<Finding[]> {
  const { formerDir, selfAllowed, config } = terms;
  const former = formerDir ? await setting.reader.diverge(pull.base.commit, pull.head.commit, formerDir) : undefined;
  const read = async (blobs: string[]) =>
    new Map([...(await readAll(setting, blobs))].map(([blob, bytes]) => [blob, bytes.toString()]));
  const secrets = await secretsAddedBy([...pull.commits, ...(former?.commits ?? [])], read, config.secrets.allow);
  return secrets.map((secret) => {
    const { path, line, fingerprint } = secret;
    const message = `Commit ${secret.commit.slice(0, 10)} adds what looks like a secret (${secret.rule}).`;
    if (!selfAllowed.includes(fingerprint)) {
      return report("secret", {
        path,
        line,
        message,
        hint: `If it has been pushed, revoke it. ${removalHint(secret)}`,
      });
    }
    // Not an error, or a false alarm would take a pull request of its own.
    const hint = `This branch itself lists ${fingerprint} in \`secrets.allow\`. Make sure that it is a false alarm.`;
    return report("secret", { path, line, message, hint, severity: "warning" });
  });
}

/** A message may quote a file: a cited path, or the word at which a marker stops making sense. */
export async function withoutSecrets({ config }: CheckContext, findings: readonly Finding[]): Promise<Finding[]> {
  const leaks = (some: readonly Finding[]) =>
    anyHoldsSecret(
      some.map(({ message }) => message),
      config.secrets.allow,
    );
  if (!(await leaks(findings))) return [...findings];
  const message = "The details are not shown, because they hold what looks like a secret.";
  return Promise.all(findings.map(async (finding) => ((await leaks([finding])) ? { ...finding, message } : finding)));
}
