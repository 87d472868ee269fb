import { type Match, matchesOf } from "./match.js";
import { isPlaceholderToken } from "./placeholders.js";

// The kinds of token that secretlint's preset lacks, or knows in one form only. A pattern has no capturing group, and
// only its last part may be of unbounded length, so that a scan stays linear.
export const TOKENS: [rule: string, pattern: RegExp][] = [
  ["1password", /A3-[A-Z\d]{6}-[A-Z\d-]{11,12}(?:-[A-Z\d]{5}){3}|ops_eyJ[\w+/=-]{100,}/],
  ["adobe", /p8e-[\w-]{32,}/],
  ["age", /AGE-SECRET-KEY-(?:PQ-)?1[A-Z\d]{58,}/],
  ["airtable", /pat[A-Za-z\d]{14}\.[a-f\d]{64}/],
  ["alibaba", /LTAI[A-Za-z\d]{16,}/],
  ["anthropic", /sk-ant-[a-z]{3,8}\d\d-[\w-]{32,}/],
  ["artifactory", /(?:AKCp|cmVmdGtu)[A-Za-z\d]{56,}/],
  ["atlassian", /AT[AC]TT3[\w=-]{60,}|ATBB[A-Za-z\d]{28,}/],
  ["aws", /(?:ABIA|ACCA)[A-Z2-7]{16}\b|ABSK[A-Za-z\d+/]{100,}|bedrock-api-key-[\w+/]{40,}/],
  [
    "azure",
    /[\w~.-]{3}\dQ~[\w~.-]{31,}|[A-Za-z\d+/]{52}JQQJ9[9D][A-Za-z\d+/]{26,}|[A-Za-z\d+/]{76}(?:\+ASt|ACDb)[A-Za-z\d+/]{6}==/,
  ],
  ["brevo", /x(?:key|smtp)sib-[a-f\d]{64}-\w{16}/],
  ["buildkite", /bk(?:ua|ct|aa)_[\w.-]{40,}/],
  ["circleci", /CCI(?:PAT|PRJ)_\w{40,}/],
  ["clojars", /CLOJARS_[a-z\d]{60}/],
  ["cloudflare", /v1\.0-[a-f\d]{24}-[a-f\d]{146}/],
  ["digitalocean", /do[opr]_v1_[a-f\d]{64}/],
  [
    "discord",
    /[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,26}\d)[\w-]{27,}|discord(?:app)?\.com\/api\/webhooks\/\d{16,20}\/[\w-]{60,}/,
  ],
  ["docker", /dckr_(?:pat|oat)_[\w-]{24,}/],
  ["doppler", /dp\.(?:pt|st|ct|sa|said|scim|audit)\.(?:[\w-]{2,35}\.)?[A-Za-z\d]{40,}/],
  ["dropbox", /sl\.(?:u\.)?[\w=-]{130,}/],
  ["duffel", /duffel_(?:test|live)_[\w=-]{43,}/],
  ["dynatrace", /dt0[a-z]\d\d\.[A-Za-z\d]{24}\.[A-Za-z\d]{64}/],
  ["easypost", /EZ[AT]K[A-Za-z\d]{54}/],
  ["facebook", /EAA[A-Z][A-Za-z\d]{100,}/],
  ["figma", /fig[dur]_[\w-]{36,}/],
  ["flutterwave", /FLWSECK(?:_TEST)?-[a-h\d]{32}-X/],
  ["fly", /fo1_[\w-]{43,}|fm[12][ar]?_[A-Za-z\d+/]{100,}/],
  ["frameio", /fio-u-[\w=-]{64}/],
  ["github", /gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{60,}/],
  ["gitlab", /gl(?:pat|dt|rt|rtr|cbt|ptt|ft|imt|agent|oas|soat|ffct|wt)-[\w-]{20,}|GR1348941[\w-]{20,}/],
  ["google", /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.(?:c\.)?[\w-]{40,}|1\/\/0[\w-]{60,}|AQ\.Ab8[\w-]{40,}/],
  ["grafana", /eyJrIjoi[A-Za-z\d+/]{70,}/],
  ["harness", /[ps]at\.[\w-]{22}\.[A-Za-z\d]{24}\.[A-Za-z\d]{20}/],
  ["hashicorp-vault", /hv[sbr]\.[\w-]{24,}/],
  ["heroku", /HRKU-[\w-]{36,}/],
  ["hubspot", /pat-(?:na|eu)\d-[a-f\d-]{36}/],
  ["huggingface", /(?:hf|api_org)_[A-Za-z\d]{34,}/],
  ["jwt", /eyJ[\w-]{10,500}\.ey[\w-]{8,10000}\.[\w-]{16,}/],
  ["langsmith", /lsv2_(?:pt|sk)_[a-f\d]{32}_[a-f\d]{10}/],
  ["linear", /lin_oauth_[A-Za-z\d]{32,}/],
  ["mailchimp", /[a-f\d]{32}-us\d\d?\b/],
  ["mailgun", /(?<![\w-])key-[a-f\d]{32}\b/],
  ["mapbox", /sk\.eyJ[\w-]{20,500}\.[\w-]{20,}/],
  ["netlify", /nf[pcoub]_[A-Za-z\d]{36,}/],
  ["new-relic", /NR(?:AK|AA|II|IQ)-[\w-]{27,}/],
  ["notion", /ntn_[A-Za-z\d]{40,}|secret_[A-Za-z\d]{43}\b/],
  ["nuget", /oy2[a-z\d]{43}\b/],
  ["openai", /sk-(?:proj|svcacct|admin|None)-[\w-]{40,}|sk-[A-Za-z\d]{32,}/],
  ["openrouter", /sk-or-v1-[a-f\d]{64}/],
  ["openshift", /sha256~[\w-]{43}/],
  ["perplexity", /pplx-[A-Za-z\d]{48}/],
  ["pinecone", /pcsk_\w{60,}/],
  ["planetscale", /pscale_(?:tkn|pw|oauth)_[\w=.-]{32,}/],
  ["posthog", /phx_[A-Za-z\d]{40,}/],
  ["postman", /PMAK-[a-f\d]{24}-[a-f\d]{34}/],
  ["prefect", /pn[ub]_[A-Za-z\d]{36}/],
  ["pulumi", /pul-[a-f\d]{40}/],
  ["pypi", /pypi-Ag[\w-]{50,}/],
  ["readme", /rdme_[a-z\d]{70}/],
  ["render", /rnd_[A-Za-z\d]{28,}/],
  ["replicate", /r8_[A-Za-z\d]{37}/],
  ["resend", /re_[A-Za-z\d]{8}_(?=[A-Za-z]{0,23}\d)[A-Za-z\d]{24}\b/],
  ["rubygems", /rubygems_[a-f\d]{48}/],
  ["sendgrid", /SG\.[\w-]{20,24}\.[\w-]{39,}/],
  ["sentry", /sntrys_eyJ[\w+/=]{40,}|sntry[uai]_[a-f\d]{64}/],
  ["shippo", /shippo_(?:live|test)_[a-fA-F\d]{40}/],
  ["slack", /xox[ecds](?:\.xox[bp])?-[\w%+/-]{30,}|hooks\.slack\.com\/(?:workflows|triggers)\/[\w/]{40,}/],
  ["sonar", /sq[uap]_[a-f\d]{40}/],
  ["sourcegraph", /sgp_(?:[a-f\d]{16}_|local_)?[a-f\d]{40}/],
  ["square", /sq0(?:atp|csp)-[\w-]{22,}|EAAA[\w-]{60}(?![\w+/=-])/],
  ["stripe", /(?:[sr]k_(?:live|test|prod)|whsec)_[A-Za-z\d]{20,}/],
  ["supabase", /sbp_[a-f\d]{40}|sb_secret_[\w-]{30,}/],
  ["teams", /webhook\.office\.com\/webhookb2\/[\w@/-]{100,}/],
  ["telegram", /(?:bot)?\d{6,12}:A[\w-]{33,}/],
  ["terraform", /[A-Za-z\d]{14}\.atlasv1\.[\w=-]{60,}/],
  ["twilio", /SK[a-fA-F\d]{32}\b/],
  ["xai", /xai-[A-Za-z\d]{70,}/],
  ["yandex", /AQVN[\w-]{35,}|y[0-3]_[\w-]{55,}/],
];

// A token begins a word, or follows an escape such as `\n` or `%20`. It is not looked for in the middle of other base64,
// such as an image.
const TOKEN_START = String.raw`(?:(?<![A-Za-z\d])(?<![A-Za-z\d+/]{60}[+/])|(?<=\\[nt]|%[\dA-F]{2}))`;

/** A pattern cannot match a text that lacks the plain characters with which each of its alternatives begins. */
export function mayMatch({ source }: RegExp, text: string): boolean {
  return source.split("|").some((alternative) => text.includes(/^[\w-]+(?![?*{])/.exec(alternative)?.[0] ?? ""));
}

const BREAK = String.raw`(?:[\s>]|\\[rn]){1,40}`;
const KEY_START = String.raw`-----BEGIN[ A-Z\d]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:${BREAK}[\w-]{1,20}: [^\n\\]{1,100}(?=[\n\\])){0,4}|Private-Lines: \d{1,3}`;
/** secretlint knows RSA and OpenSSH keys that are whole. This is for encrypted, PGP, elliptic and cut-off ones. */
const PRIVATE_KEY = new RegExp(
  String.raw`(?:${KEY_START})(?:${BREAK})?([A-Za-z\d+/=]{40,}(?:${BREAK}[A-Za-z\d+/=]{16,}){0,200})`,
  "dg",
);

export function moreTokens(text: string): Match[] {
  // Compiling all the patterns takes far longer than scanning an entry. Those that are left share one pass.
  const tokens = TOKENS.filter(([, pattern]) => mayMatch(pattern, text));
  const anyToken = new RegExp(`${TOKEN_START}(?:${tokens.map(([, { source }]) => `(${source})`).join("|")})`, "dg");
  return [
    ...matchesOf(text, PRIVATE_KEY, ([, body = ""]) => (/^[xX]{6}/.test(body) ? undefined : "privatekey")),
    ...matchesOf(text, anyToken, (found) =>
      isPlaceholderToken(found[0]) ? undefined : tokens[found.findLastIndex(Boolean) - 1]?.[0],
    ),
  ];
}
