import type { AgentProfile } from "../../agents/profiles.js";
import { sameText } from "../../markdown/lines.js";
import { shortHash } from "../../text/hash.js";
import { oneLine } from "../../text/text.js";
import { template } from "../plan/templates.js";
import { missing, type WiringPart } from "./part.js";

const SKILLS = ["memnyx-open", "memnyx-remember", "memnyx-close"];

/** A skill that someone has edited is theirs: it is neither updated nor removed. */
export const skills: WiringPart = {
  add(files, profile) {
    for (const skill of SKILLS) {
      const name = fileOf(skill, profile);
      const text = files.read(name);
      const latest = stamped(template(`skills/${skill}.md`));
      if (text === undefined || (isUnedited(text) && !sameText(text, latest))) files.write(name, latest);
    }
  },

  remove(files, profile) {
    for (const name of SKILLS.map((skill) => fileOf(skill, profile))) {
      const text = files.read(name);
      if (text === undefined) continue;
      if (isUnedited(text)) files.write(name, undefined);
      else files.warn(`${name} has been edited, so it was kept.`);
    }
  },

  examine(files, profile) {
    return SKILLS.flatMap((skill) => {
      const name = fileOf(skill, profile);
      if (files.read(name) !== undefined || files.locate(name) === undefined) return [];
      return [missing("agent-skill-missing", "warning", profile, `the skill ${skill}`, name)];
    });
  },
};

function fileOf(skill: string, { skillsFolder }: AgentProfile): string {
  return `${skillsFolder}/${skill}/SKILL.md`;
}

/** The stamp lets any clone, and any later version, tell whether the text is still the one that memnyx wrote. */
function stamped(body: string): string {
  return `${body}\n<!-- Written by memnyx (${digest(body)}). Once edited, it is yours, and memnyx leaves it alone. -->\n`;
}

function isUnedited(text: string): boolean {
  const stamp = /<!-- Written by memnyx \((\w+)\)[^>]*-->/.exec(text);
  return stamp !== null && stamp[1] === digest(text.replace(stamp[0], ""));
}

/** Line endings and wrapping, which a checkout or a formatter may change, do not count. */
function digest(text: string): string {
  return shortHash(oneLine(text));
}
