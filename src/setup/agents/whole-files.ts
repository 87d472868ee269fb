import { hookCommand } from "../../agents/hook-command.js";
import type { AgentProfile, HookPlugin } from "../../agents/profiles/profile.js";
import { sameText } from "../../markdown/lines.js";
import type { Finding } from "../../model/finding.js";
import { oneLine } from "../../text/display.js";
import { shortHash } from "../../text/hash.js";
import { template } from "../plan/templates.js";
import { missing, type WiringPart } from "./part.js";

const SKILLS = ["memnyx-open", "memnyx-remember", "memnyx-close"];

/** A file that memnyx writes whole. `rule` and `what` are for `doctor`, when it is missing. */
interface WholeFile {
  name: string;
  text(): string;
  rule: string;
  severity: Finding["severity"];
  what: string;
}

export const skills: WiringPart = wholeFiles(({ skillsFolder }) =>
  SKILLS.map((skill) => ({
    name: `${skillsFolder}/${skill}/SKILL.md`,
    text: () => stamped(`${keptFromFormatter(template(`skills/${skill}.md`))}\n`),
    rule: "agent-skill-missing",
    severity: "warning",
    what: `the skill ${skill}`,
  })),
);

export function hookPlugin({ file, source }: HookPlugin): WiringPart {
  return wholeFiles((profile) => {
    const text = () => stamped(`${source((hook) => hookCommand(hook, profile), template)}\n// `);
    return [{ name: file, text, rule: "agent-hook-missing", severity: "error", what: "the plugin with its hooks" }];
  });
}

/** A file that someone has edited is theirs: it is neither updated nor removed. */
function wholeFiles(filesOf: (profile: AgentProfile) => WholeFile[]): WiringPart {
  return {
    add(files, profile) {
      for (const { name, text } of filesOf(profile)) {
        const present = files.read(name);
        if (present === undefined || (isUnedited(present) && !sameText(present, text()))) files.write(name, text());
      }
    },

    remove(files, profile) {
      for (const { name } of filesOf(profile)) {
        const present = files.read(name);
        if (present === undefined) continue;
        if (isUnedited(present)) files.write(name, undefined);
        else files.warn(`${name} has been edited, so it was kept.`);
      }
    },

    examine: (files, profile) =>
      filesOf(profile)
        .filter(({ name }) => files.read(name) === undefined && files.locate(name) !== undefined)
        .map(({ rule, severity, what, name }) => missing(rule, severity, profile, what, name)),
  };
}

/** How Prettier indents a nested list depends on the project's settings, so no one layout would suit every project. */
function keptFromFormatter(skill: string): string {
  return `${skill.replace("\n---\n\n", "$&<!-- prettier-ignore-start -->\n\n")}\n<!-- prettier-ignore-end -->\n`;
}

/** The stamp lets any clone, and any later version, tell whether the text is still the one that memnyx wrote. */
function stamped(body: string): string {
  return `${body}<!-- Written by memnyx (${digest(body)}). Once edited, it is yours, and memnyx leaves it alone. -->\n`;
}

function isUnedited(text: string): boolean {
  const stamp = /<!-- Written by memnyx \((\w+)\)[^<>]*-->/.exec(text);
  return stamp !== null && stamp[1] === digest(text.replace(stamp[0], ""));
}

/** Line endings and wrapping, which a checkout or a formatter may change, do not count. */
function digest(text: string): string {
  return shortHash(oneLine(text));
}
