import { lintSource } from "@secretlint/core";
import { rules as recommendedRules } from "@secretlint/secretlint-rule-preset-recommend";
import { MemnyxError } from "../errors.js";
import { shortHash } from "../text/hash.js";

/** Says where a secret is, and never what it is. */
export interface Secret {
  /** One-based. */
  line: number;
  rule: string;
  /** Stands for the value in `secrets.allow`. */
  fingerprint: string;
}

const PREFIX = "@secretlint/secretlint-rule-";

const RULES = recommendedRules
  // A comment in a memory file must not switch the scan off. secretlint ignores `disabled` on a preset's rule.
  .filter(({ meta }) => meta.id !== `${PREFIX}filter-comments`)
  .map((rule) => {
    // A key's id is half of a credential. An account's number is none.
    const forAws = { options: { enableIDScanRule: true }, allowMessageIds: ["AWSAccountID"] };
    return { id: rule.meta.id, rule, ...(rule.meta.id === `${PREFIX}aws` ? forAws : {}) };
  });

export async function findSecrets(text: string, allowed: readonly string[] = []): Promise<Secret[]> {
  const secrets = await scan(text);
  // Markdown's underscores hide a token from the rules: `_token_`, and the `\_` that formatters write.
  const rendered = text.replaceAll("\\_", "_").replaceAll(/(?<!\w)_{1,2}([^\W_][\w-]{18,}?)_{1,2}(?!\w)/g, "$1");
  if (rendered !== text) {
    const seen = new Set(secrets.map(({ fingerprint }) => fingerprint));
    secrets.push(...(await scan(rendered)).filter(({ fingerprint }) => !seen.has(fingerprint)));
  }
  return secrets.filter(({ fingerprint }) => !allowed.includes(fingerprint));
}

async function scan(text: string): Promise<Secret[]> {
  const { messages } = await lintSource({
    source: { content: text, filePath: "memory.md", ext: ".md", contentType: "text" },
    options: { noPhysicFilePath: true, config: { rules: RULES } },
  });
  return messages.map(({ loc, data, ruleId }) => ({
    line: loc.start.line,
    rule: ruleId.replace(PREFIX, ""),
    // Of the value that the rule reports, since a range may end inside it. Indentation and line endings do not count.
    fingerprint: `secret-${shortHash(
      Object.values(data ?? {})
        .join("")
        .replaceAll(/\s/g, ""),
    )}`,
  }));
}

/**
 * Whether any of these texts holds a secret, at the cost of one scan. Versions of a file repeat most of their list
 * items and sections, so each is read once: no secret spans two of them.
 */
export async function anyHoldsSecret(texts: Iterable<string>, allowed: readonly string[]): Promise<boolean> {
  const parts = new Set([...texts].flatMap((text) => text.split(/\n(?=[-*] |#+ )/)));
  return parts.size > 0 && (await findSecrets([...parts].join("\n"), allowed)).length > 0;
}

export function allowHint({ fingerprint }: Secret): string {
  return `If it is no secret, add ${fingerprint} to \`secrets.allow\` in .memnyxrc.`;
}

/** `path` names the file that the text came from; without one, the text is the command's own input. */
export async function requireNoSecret(text: string, allowed: readonly string[], path?: string): Promise<void> {
  const [secret] = await findSecrets(text, allowed);
  if (!secret) return;
  const subject = path ? `${path}:${secret.line}` : "The text";
  const message = `${subject} holds what looks like a secret (${secret.rule}), so nothing was stored.`;
  throw new MemnyxError("secret", message, `Remove it, and say only where the secret is kept. ${allowHint(secret)}`);
}
