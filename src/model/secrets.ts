import { MemnyxError } from "../errors.js";
import { shortHash } from "../text/hash.js";
import { isPlainWords } from "./scanning/placeholders.js";

/** Says where a secret is, and never what it is. */
export interface Secret {
  /** One-based. */
  line: number;
  rule: string;
  /** Stands for the value in `secrets.allow`. */
  fingerprint: string;
}

/** Every secret that we know is a password in a URL, or has a long stretch that is not plain words. Few entries do. */
function mayHoldSecret(text: string): boolean {
  if ((text.includes("://") && text.includes("@")) || /[?&;]p(?:asswor|assw|w)d=/i.test(text)) return true;
  return (text.match(/[\w+/=.~%\\-]{20,}/g) ?? []).some((stretch) => !isPlainWords(stretch));
}

export async function findSecrets(text: string, allowed: readonly string[] = []): Promise<Secret[]> {
  if (!mayHoldSecret(text)) return [];
  const { scan } = await import("./scanning/scan.js");
  const secrets = (await scan(text)).map(({ line, rule, value }) => ({
    line,
    rule,
    // Indentation and line endings do not count.
    fingerprint: `secret-${shortHash(value.replaceAll(/\s/g, ""))}`,
  }));
  return secrets.filter(({ fingerprint }) => !allowed.includes(fingerprint));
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
