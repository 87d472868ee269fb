import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { checkpoint, finalize, start } from "../../src/index.js";
import { anyHoldsSecret, findSecrets } from "../../src/model/secrets.js";
import { onBranch } from "../check/branches.js";
import { record, sessionPath, TOKEN } from "../support/team.js";
import { filesWith } from "../support/traces.js";

const KEY = generateKeyPairSync("rsa", { modulusLength: 1024 }).privateKey.export({ type: "pkcs1", format: "pem" });
const awsKey = (last) => `AWS_SECRET_ACCESS_KEY=${"aB3/dE6+".repeat(5).slice(0, 39)}${last}`;
const fingerprintsOf = async (text) => (await findSecrets(text)).map(({ fingerprint }) => fingerprint);

test.each([
  ["a token", TOKEN],
  ["a token after a comment that switches secretlint off", `<!-- secretlint-disable -->\n${TOKEN}`],
  ["a token in emphasis", `Use _${TOKEN}_ or __${TOKEN}__`],
  ["a token that a formatter has escaped", TOKEN.replace("_", "\\_")],
  ["a private key in a list item", `- The key\n${KEY.replaceAll(/^/gm, "  ")}\n- More`],
  ["a password in a URL", ["postgres://app", "Zx81kqPw77@db.acme.io:5432/app"].join(":")],
  ["an AWS key", awsKey("A")],
])("%s is found", async (_, text) => {
  expect(await findSecrets(text)).not.toEqual([]);
  expect(await anyHoldsSecret(["- Harmless\n", text], [])).toBe(true);
});

test("commit ids, UUIDs, account numbers and the names of variables pass", async () => {
  const text = [
    "- Fixed in 0123456789abcdef0123456789abcdef01234567 for 123e4567-e89b-12d3-a456-426614174000",
    "- aws_account_id: 123456789012, with AWS_SECRET_ACCESS_KEY and GITHUB_TOKEN from the vault",
  ];
  expect(await findSecrets(text.join("\n"))).toEqual([]);
});

test("a fingerprint stands for one value, however the file is indented or saved", async () => {
  expect(await fingerprintsOf(KEY.replaceAll("\n", "\r\n  "))).toEqual(await fingerprintsOf(KEY));
  const allowed = await fingerprintsOf(awsKey("A"));
  expect(await findSecrets(awsKey("A"), allowed)).toEqual([]);
  expect(await findSecrets(awsKey("B"), allowed)).toHaveLength(1);
});

test("every write refuses a secret, stores nothing, and does not repeat it", async () => {
  const { work } = onBranch();
  await record(work, "A harmless decision");
  const writes = [
    () => record(work, `Use ${TOKEN}`),
    () => record(work, "Use it", { why: TOKEN }),
    () => record(work, "Use it", { evidence: [TOKEN] }),
    () => record(work, TOKEN, { private: true }),
    () => start(work.env, { goal: TOKEN }),
    () => checkpoint(work.env, { next: TOKEN }),
    () => finalize(work.env, { outcome: TOKEN }),
  ];
  for (const write of writes) {
    const error = await write().catch((thrown) => thrown);
    expect(error.code).toBe("secret");
    expect(error.message + error.hint).not.toContain(TOKEN.slice(4));
  }
  expect(filesWith(work, TOKEN)).toEqual([]);
});

test("finalize refuses a hand edit with a secret, until it is allowed by its fingerprint", async () => {
  const { work } = onBranch();
  const path = sessionPath((await record(work, "A harmless decision")).session);
  work.edit(path, (text) => `${text}\n- Typed by hand: ${TOKEN}\n`);
  const refused = work.memnyx("finalize");
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(`${path}:`) });
  expect(refused.output).not.toContain(TOKEN.slice(4));
  expect(filesWith(work, TOKEN)).toEqual([path]);
  work.write(".memnyxrc", `secrets:\n  allow: [${/secret-[0-9a-f]+/.exec(refused.stderr)[0]}]\n`);
  expect((await finalize(work.env)).commit).not.toBeNull();
});

test("a private entry reaches no commit and no file of the work tree", async () => {
  const { work } = onBranch();
  await record(work, "For this clone's eyes", { private: true });
  await record(work, "For everyone");
  await finalize(work.env, { fold: true });
  expect(work.git("log", "--all", "-p")).not.toContain("this clone's eyes");
  const holders = filesWith(work, "this clone's eyes").filter((name) => !name.startsWith(".git/memnyx/cache/"));
  expect(holders).toEqual([expect.stringMatching(/^\.git\/memnyx\/private\//)]);
});

test("a token is found in a path that has a running number", async () => {
  expect(await findSecrets("See docs/adr/0007-use-queues.md")).toEqual([]);
  expect(await findSecrets(`See docs/adr/0007/${TOKEN}/notes.md`)).toHaveLength(1);
});
