import { removalHint, secretsAddedBy } from "../../delivery/git-hooks/outgoing-secrets.js";
import { allowHint, findSecrets } from "../../model/secrets.js";
import { readAll } from "../pull-request/memory-files.js";
import { type CheckRule, reporter } from "./rule.js";

const report = reporter({ secret: "error" });

export const secrets: CheckRule = {
  needsHistory: ["secret"],
  async judgeCommits(pull) {
    const { reader, base, head, formerDir, selfAllowed = [], config } = pull;
    const former = formerDir ? await reader.diverge(base.commit, head.commit, formerDir) : undefined;
    const read = async (blobs: string[]) =>
      new Map([...(await readAll(pull, blobs))].map(([blob, bytes]) => [blob, bytes.toString()]));
    const added = await secretsAddedBy([...pull.commits, ...(former?.commits ?? [])], read, config.secrets.allow);
    return added.map((secret) => {
      const { path, line, fingerprint } = secret;
      const message = `Commit ${secret.commit.slice(0, 10)} adds what looks like a secret (${secret.rule}).`;
      // A secret that the branch allows is only a warning, or a false alarm would take a pull request of its own.
      const isAllowed = selfAllowed.includes(fingerprint);
      const hint = isAllowed
        ? `This branch itself lists ${fingerprint} in \`secrets.allow\`. Make sure that it is a false alarm.`
        : `If it has been pushed, revoke it. ${removalHint(secret)}`;
      return report("secret", { path, line, message, hint, severity: isAllowed ? "warning" : "error" });
    });
  },
  async judgeInTree({ config }, { text, path }) {
    return (await findSecrets(text, config.secrets.allow)).map((secret) => {
      const hint = `Revoke it, and take it out of the commits. ${allowHint(secret)}`;
      return report("secret", { path, line: secret.line, message: `This looks like a secret (${secret.rule}).`, hint });
    });
  },
};
