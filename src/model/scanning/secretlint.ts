import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { Match } from "./match.js";
import { passwordsInUrls } from "./passwords.js";
import { isPlaceholderToken } from "./placeholders.js";

const PREFIX = "@secretlint/secretlint-rule-";
const URL_RULES = ["basicauth", "database-connection-string"];

type Rule = (typeof rules)[number];
type RuleReport = Parameters<Parameters<Rule["create"]>[0]["report"]>[0];

/** What secretlint's recommended rules find, less the placeholders. */
export async function secretlintMatches(text: string): Promise<Match[]> {
  const matches: Match[] = [];
  const configured = rules
    // A comment in a memory file must not switch the scan off.
    .filter(({ meta }) => meta.id !== `${PREFIX}filter-comments`)
    .map((rule) => {
      // Reports are taken as they come, because secretlint would compare each of them with all the others.
      const report = (one: RuleReport) => matches.push(...toMatch(text, rule.meta.id.replace(PREFIX, ""), one));
      const create: Rule["create"] = (context, options) => rule.create({ ...context, report }, options);
      // The id of an AWS key is half of a credential.
      return { id: rule.meta.id, rule: { ...rule, create }, options: { enableIDScanRule: true } };
    });
  await lintSource({
    source: { content: text, filePath: "memory.md", ext: ".md", contentType: "text" },
    options: { noPhysicFilePath: true, config: { rules: configured } },
  });
  return matches;
}

function toMatch(text: string, rule: string, { message, range: [start, end] }: RuleReport): Match[] {
  // An account's number is no secret.
  if (message.messageId === "AWSAccountID") return [];
  const parts = Object.values(message.data ?? {}).map(String);
  const [found = ""] = parts;
  if (
    URL_RULES.includes(rule) ? passwordsInUrls(found).length === 0 : rule !== "privatekey" && isPlaceholderToken(found)
  ) {
    return [];
  }
  // The range of an AWS key begins at its name, and ends inside its value.
  const valueEnd = message.messageId === "AWSSecretAccessKey" ? text.indexOf(found, start) + found.length : end;
  return [{ rule, start, end: valueEnd, value: parts.join("") }];
}
