import { createHash, generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { findSecrets } from "../../src/model/secrets.js";

// Every token is made up, and is assembled from parts so that no scanner finds one in this file.

const bytes = (seed, length) => createHash("shake256", { outputLength: length }).update(String(seed)).digest();
const from = (alphabet) => (length) =>
  [...bytes(length, length)].map((byte) => alphabet[byte % alphabet.length]).join("");
const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const [any, letters, hex, digits] = [`${LETTERS}0123456789`, LETTERS, "0123456789abcdef", "123456789"].map(from);
const json = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const url = (start, password, host) => `${start}:${password}@${host}`;
const rulesIn = async (text) => (await findSecrets(text)).map(({ rule }) => rule);

const TOKENS = [
  ["anthropic", `sk-ant-api03-${any(93)}AA`],
  ["anthropic", `sk-ant-oat01-${any(95)}`],
  ["anthropic", `sk-ant-admin01-${any(93)}AA`],
  ["age", `AGE-SECRET-KEY-1${any(58).toUpperCase()}`],
  ["atlassian", `ATATT3${any(186)}`],
  ["aws", `AKIA${letters(16).toUpperCase()}`],
  ["azure", `${any(3)}8Q~${any(34)}`],
  ["azure", `${any(76)}+ASt${any(6)}==`],
  ["databricks", `dapi${hex(32)}`],
  ["digitalocean", `dop_v1_${hex(64)}`],
  ["discord", `M${any(25)}.${any(6)}.7${any(37)}`],
  ["docker", `dckr_pat_${any(27)}`],
  ["doppler", `dp.st.prd.${any(43)}`],
  ["figma", `figd_${any(40)}`],
  ["github", `github_pat_${any(22)}_${any(59)}`],
  ["gitlab", `glpat-${any(20)}`],
  ["gitlab", `glrt-${any(20)}`],
  ["google", `AIza${any(35)}`],
  ["google", `GOCSPX-${any(28)}`],
  ["google", `ya29.${any(120)}`],
  ["hashicorp-vault", `hvs.${any(24)}`],
  ["hashicorp-vault", `hvs.${any(95)}`],
  ["huggingface", `hf_${letters(34)}`],
  ["huggingface", `hf_7${any(33)}`],
  ["jwt", [json({ alg: "HS256" }), json({ sub: "12345" }), any(43)].join(".")],
  ["linear", `lin_api_${any(40)}`],
  ["notion", `ntn_${digits(11)}${any(35)}`],
  ["notion", `secret_${any(43)}`],
  ["npm", `npm_${any(36)}`],
  ["openai", `sk-proj-${any(120)}`],
  ["pypi", `pypi-AgEIcHlwaS5vcmc${any(70)}`],
  ["sendgrid", `SG.${any(10)}-${any(11)}.${any(43)}`],
  ["slack", ["xoxb", digits(12), digits(13), any(24)].join("-")],
  ["stripe", `sk_live_${any(24)}`],
  ["stripe", `whsec_${any(32)}`],
  ["telegram", `${digits(10)}:AA${any(33)}`],
  ["terraform", `${any(14)}.atlasv1.${any(67)}`],
  ["twilio", `SK${hex(32)}`],
  ["vercel", `vcp_${any(56)}`],
];

test.each(TOKENS)("a token of %s is found once, however it is set off (%#)", async (rule, token) => {
  for (const text of [
    token,
    `Use \`${token}\`.`,
    `API_KEY=${token}`,
    JSON.stringify({ token }),
    `Use ${token.replaceAll("_", "\\_")} here`,
  ]) {
    expect(await rulesIn(text)).toEqual([rule]);
  }
});

test.each([
  url("redis://", any(12), "cache:6379"),
  url("rediss://default", any(12), "cache.acme.io"),
  url("https://u", "pw", "nexus:8081"),
  url("amqp://app", "hunter2", "localhost"),
  url("postgresql+asyncpg://admin", "S3cr3t!pass", "10.0.0.4/app"),
  url("smtp://me@acme.io", "p%40ss/w0rd", "[::1]:25"),
  url("mysql://root", `$${any(9)}`, "db"),
  url(`https://${hex(40)}`, "x-oauth-basic", "github.com"),
  `jdbc:postgresql://db/app?user=app&password=${any(10)}`,
  `TWILIO_AUTH_TOKEN=${hex(32)}`,
  `DefaultEndpointsProtocol=https;AccountName=a;AccountKey=${any(86)}==`,
  `curl -H "Authorization: Bearer ${any(40)}"`,
])("a secret is known by where it stands (%#)", async (text) => {
  expect(await findSecrets(`One\nand ${text} too`)).toMatchObject([{ line: 2 }]);
});

test("private keys of every kind are found, whole or cut off", async () => {
  const pem = (type, options, encoding) =>
    generateKeyPairSync(type, options).privateKey.export({ format: "pem", ...encoding });
  const locked = { cipher: "aes-128-cbc", passphrase: "open" };
  const curve = { namedCurve: "P-256" };
  const keys = [
    pem("ed25519", {}, { type: "pkcs8" }),
    pem("ec", curve, { type: "sec1" }),
    pem("ec", curve, { type: "sec1", ...locked }),
    pem("ec", curve, { type: "pkcs8", ...locked }),
    ["-----BEGIN PGP PRIVATE", `KEY BLOCK-----\nVersion: 2\n\nlQ${any(62)}\n`].join(" "),
  ];
  for (const key of keys) {
    for (const text of [key, JSON.stringify(key), key.replaceAll(/^/gm, "> "), key.split("-----END")[0]]) {
      expect(await rulesIn(text)).toEqual(["privatekey"]);
    }
  }
});

test.each([
  ...[
    "password",
    "pass",
    "$TOKEN",
    `\${DB_PASSWORD}`,
    "<token>",
    "{{ password }}",
    "%PASSWORD%",
    "****",
    "xxx",
    "YOUR_TOKEN",
    "my-secret",
    "$(cat pw)",
  ].flatMap((password) =>
    ["https://user", "postgres://app", "redis://"].map((start) => url(start, password, "db.acme.io/app")),
  ),
  url("postgres://postgres", "postgres", "db:5432"),
  url("ssh://git@github.com", "acme/app.git", "v1"),
  url("docker://node", "lts", `sha256:${hex(64)}`),
  "http://localhost:5173/@vite/client and http://localhost:3000?mail=a@acme.io",
  "sk_live_xxxx",
  ...["sk_live_", "ghp_", "glpat-", "hf_", "sk-ant-oat01-", "AIza"].map((prefix) => prefix + "x".repeat(36)),
  ["xoxb", "your-bot-token"].join("-"),
  ["glpat", "put-the-token-in-this-place"].join("-"),
  `token: ${hex(40)}, secret: ${hex(64)}, API_KEY=123e4567-e89b-12d3-a456-426614174000`,
  "token = getS3AccessTokenFromTheVault(), secret: projects/123456/secrets/signing-key-v2/versions/1",
  `"integrity": "sha512-${any(86)}=="`,
  ["The file begins -----BEGIN PRIVATE", `KEY----- since ${hex(40)}`].join(" "),
])("%s passes", async (text) => {
  expect(await findSecrets(text)).toEqual([]);
});

// These are the fingerprints that release 2107562 printed.
test.each([
  [`ghp_${any(36)}`, "secret-36e5edf57494"],
  [`Use _ghp_${any(36)}_ here`, "secret-36e5edf57494"],
  [`sk-ant-api03-${any(93)}AA`, "secret-3dcc7bf6d3d1"],
  [`AWS_SECRET_ACCESS_KEY=${any(40)}`, "secret-3a54675d3906"],
  [`API_TOKEN=npm_${any(36)}`, "secret-5ab824c2f8ae"],
  [["xoxb", digits(12), any(24)].join("-"), "secret-80a81c37a07b"],
  [url("postgres://app", any(12), "db.acme.io:5432/app"), "secret-70e2b227024f"],
  [url("https://oauth2", `glpat-${any(20)}`, "gitlab.com/acme"), "secret-af3f0f923321"],
])("a fingerprint of the first release still allows its value (%#)", async (text, fingerprint) => {
  expect(await findSecrets(text)).not.toEqual([]);
  expect(await findSecrets(text, [fingerprint])).toEqual([]);
});
