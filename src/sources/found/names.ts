// What a path says about a file. These are the words that people use, in any letter case.

/** Nothing in such a folder is this project's memory. */
const LEFT_OUT_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|site-packages|vendor(?:ed)?|third[-_]?party|externals?|dist|(?:[^/]*[-_.])?(?:templates?|samples?|examples?|fixtures?|skills?|scaffolds?|starters?)_*|_*(?:tests?|mocks?|snapshots?)_*|test[-_]?data|[_.]?archived?s?|changelogs?|\.changeset|_?posts|blog|i18n|locales|versioned_docs|\.[\w-]+\/(?:commands|prompts|workflows|issue_template)|\.(?:claude|github|opencode)\/agents)\//i;
const LEFT_OUT_NAME =
  /^(?:readme|_?index|_sidebar|toc|skill|change[-_]?log|contributing|licen[cs]e|agents|claude|gemini|protocol|instructions|schema|replay_anchor|agent_roster)(?:\.|$)|^(?:n{3,}|x{3,})\b/i;
const TEMPLATE_NAME = /^[\W_0]*(?:template|sample|example)(?![a-z])|(?<![a-z])(?:template|sample|example)$/i;

const LESSONS = "lessons(?:[-_ ]learn(?:ed|t))?|learnings|gotchas|pitfalls|post[-_]?mortems";
const HAND_OFFS = "hand[-_ ]?(?:off|over)s?";
const DECISIONS = "m?adrs?|decisions|decision[-_ ]?(?:records?|log)";
const OWNED_MEMORY = "(?:project|agents?|team|repo|ai|claude|session|shared|working)[-_ ]memor(?:y|ies)";

const NAMED_FILE = new RegExp(
  `^(?:.*[-_. ])?(?:${LESSONS}|${HAND_OFFS}|${DECISIONS})(?<!.[-_. ]adrs?)(?:[-_. ](?:notes?|log|\\d.*))?$|^(?:${HAND_OFFS}|lessons[-_ ]learn(?:ed|t))[-_. ]|^(?:project[-_ ]memory|risk[-_ ]register)$`,
  "i",
);
const MEMORY_FILE = new RegExp(`^(?:memor(?:y|ies)|${OWNED_MEMORY}|continuity|project[-_ ]status)$`, "i");
const WORK_IN_PROGRESS =
  /^(?:in[-_ ]?(?:flight|progress)|wip|work[-_ ]?(?:log|in[-_ ]progress)|(?:current|active)[-_ ]work)$/i;
const NAMED_FOLDER = new RegExp(
  `^(?:.*/)?(?:(?:[^/]*[-_. ])?(?:${LESSONS}|${HAND_OFFS}|${DECISIONS})|[._]?(?:memor(?:y|ies)|memory[-_]bank|${OWNED_MEMORY})|(?:\\.|(?:docs?|\\.[^/]+)/)(?:knowledge(?:[-_]base)?|kb))/`,
  "i",
);
const DECISION_FOLDER = new RegExp(`(?:^|[-_./ ])(?:${DECISIONS})/$`, "i");
const MANUAL_FOLDER =
  /(?:^|\/)(?:(?:[^/]*[-_])?(?:guides?|tutorials?|manuals?|courses?)|concepts|features|references?|how[-_]?tos?|curriculum|chapters|book|website|docs?\/api)\//i;

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
}

/** A template, a sample, a fixture, vendored code, a skill, a changelog or an index. */
export function isLeftOut(path: string, isClaimed = false): boolean {
  const name = nameOf(path);
  // `0012-email-template.md` is a decision about templates, and so may a rule be.
  const isTemplate = TEMPLATE_NAME.test(name) && !/^\D{0,9}0*[1-9]/.test(name);
  // A tool's own subfolders are named for their subjects, such as `.cursor/rules/tests/`.
  const folders = isClaimed ? path.replace(/(?<=^|\/)(?:\.[^/]+|docs)\/(?!.*\/\.[^/]+\/).*$/, "") : path;
  return isTemplate || LEFT_OUT_FOLDER.test(folders) || (isClaimed ? /^(readme|index)$/i : LEFT_OUT_NAME).test(name);
}

/**
 * - `sure`: its name says that it is memory.
 * - `likely`: a page of a manual could have that name too.
 */
export function verdictOnName(path: string): "sure" | "likely" | undefined {
  const name = nameOf(path);
  if (/^adr[-_ ]?\d/i.test(name)) return "sure";
  const isPlainMemory = MEMORY_FILE.test(name) && !NAMED_FILE.test(name);
  if ((!isPlainMemory && !NAMED_FILE.test(name)) || MANUAL_FOLDER.test(path)) return undefined;
  const isInDocs = /(?:^|\/)(?:docs?|documentation|content|src|wiki)\//i.test(path) && !isHidden(path);
  // In a manual, `memory.md` is about the product's memory.
  if (isInDocs && isPlainMemory && name !== name.toUpperCase()) return undefined;
  return isInDocs ? "likely" : "sure";
}

/** Such a file is memory only if it is a list of dated items: a manual's `in-flight.md` is about requests. */
export function mayBeLedger(path: string): boolean {
  return WORK_IN_PROGRESS.test(nameOf(path)) && !MANUAL_FOLDER.test(path);
}

/** The innermost folder around a path whose name says that it holds memory, with its closing slash. */
export function namedFolderOf(path: string): string | undefined {
  const folder = NAMED_FOLDER.exec(path)?.[0];
  return folder && (DECISION_FOLDER.test(folder) || !MANUAL_FOLDER.test(folder)) ? folder : undefined;
}

/** No manual is kept in a hidden folder. */
export function isHidden(path: string): boolean {
  return /(?:^|\/)\.[^/]+\//.test(path);
}

export function isNumbered(path: string): boolean {
  return /^(?:[a-z]{1,8}[-_ ]?)?\d/i.test(nameOf(path));
}
