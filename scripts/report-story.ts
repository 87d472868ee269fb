import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brief, createEnv, finalize, fold, type RememberOptions, remember } from "../src/index.js";

const CODE = {
  "src/auth/tokens.ts": "export function refresh(token: string) {\n  return rotate(token, { grace: 30 });\n}\n",
  "src/billing/invoice.ts": "export function total(lines: number[]) {\n  return lines.reduce((a, b) => a + b, 0);\n}\n",
  "src/billing/webhooks.ts": "export const RETRIES = 3;\n",
  "src/search/index.ts": "export const SHARDS = 4;\n",
  "db/schema.sql": "create table invoices (id integer);\n",
  "docs/agent-sessions/README.md": "# Agent sessions\n",
};

/**
 * Makes a small shop's repository in an empty folder, with memory in every state that the report shows. Its picture and
 * its tests are made from this. `variables` must have a HOME of its own, with a git identity.
 */
export async function playReportStory(root: string, variables: Record<string, string>) {
  const shop = join(root, "shop");
  const git = (...args: string[]) => execFileSync("git", args, { cwd: shop, env: variables, stdio: "pipe" });
  const env = createEnv({ cwd: shop, variables });
  const record = async (text: string, options: Omit<RememberOptions, "text">) =>
    (await remember(env, { text, ...options })).id;
  function commit(subject: string, files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(shop, path)), { recursive: true });
      writeFileSync(join(shop, path), text);
    }
    git("add", "--", ...Object.keys(files));
    git("commit", "-qm", subject);
  }
  async function onBranch<T>(branch: string, work: () => Promise<T>): Promise<T> {
    git("switch", "-qc", branch, "main");
    const result = await work();
    await finalize(env);
    git("switch", "-q", "main");
    return result;
  }
  function land(branch: string, subject: string): void {
    git("merge", "-q", "--squash", branch);
    git("commit", "-qm", subject);
  }

  mkdirSync(shop);
  git("init", "-q", "-b", "main");
  git("init", "-q", "--bare", "-b", "main", "../remote.git");
  git("remote", "add", "origin", "../remote.git");
  commit("Start the shop", { ...CODE, ".memnyxrc": "gh: { enabled: false }\n" });
  git("push", "-qu", "origin", "main");

  const first = await onBranch("login", async () => ({
    sound: await record("Tokens live in an HttpOnly cookie", {
      kind: "decision",
      why: "Scripts can read localStorage",
      evidence: ["src/auth/tokens.ts"],
    }),
    stale: await record("`refresh` accepts the old token for 30 seconds, so two tabs may both call it", {
      kind: "pitfall",
      why: "Without that, the slower tab is logged out",
      evidence: ["src/auth/tokens.ts#refresh"],
    }),
    superseded: await record("A failed webhook is tried three times", { kind: "decision" }),
    original: await record("Invoice totals are kept in whole cents, never as floats", {
      kind: "fact",
      evidence: ["src/billing/invoice.ts#total"],
    }),
  }));
  land("login", "Keep users logged in (#12)");

  const replacing = {
    kind: "decision",
    supersedes: [first.superseded],
    evidence: ["src/billing/webhooks.ts"],
  } as const;
  const rival = await onBranch("backoff", () =>
    record("A failed webhook is retried for a day, with backoff", replacing),
  );
  const second = await onBranch("dead-letters", async () => ({
    disputed: await record("A failed webhook goes straight to the dead-letter queue", replacing),
    duplicate: await record("Invoice totals are always kept in whole cents, never as floats", { kind: "fact" }),
  }));
  land("backoff", "Retry webhooks with backoff (#14)");
  land("dead-letters", "Add a dead-letter queue (#15)");
  commit("End the grace period", { "src/auth/tokens.ts": CODE["src/auth/tokens.ts"].replace("30", "0") });
  for (const shards of [8, 12, 16])
    commit("Add shards", { "src/search/index.ts": `export const SHARDS = ${shards};\n` });
  git("push", "-q", "origin", "main");
  await fold(env);
  git("push", "-q", "origin", "main");

  const stranded = await onBranch("replica", () =>
    record("The staging database has no replica, so failover cannot be tried there", { kind: "fact" }),
  );
  git("branch", "-qD", "replica");
  await onBranch("tax-rates", () =>
    record("Tax is rounded on each line, and not on the total", { kind: "decision", evidence: ["src/billing/"] }),
  );
  git("push", "-q", "origin", "tax-rates");
  await brief(env);
  return { shop, ids: { ...first, ...second, rival, stranded } };
}
