import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { attempt } from "../errors.js";
import type { Finding } from "../model/finding.js";
import type { RepositoryScope } from "../project/scope.js";
import { listFolder, readText, statIfPresent } from "../store/files.js";
import { pathWithin } from "../store/paths.js";
import { shellWord } from "../text/shell.js";
import { finding } from "./plan/step.js";

/** A site generator that publishes every Markdown file in its source folder. */
interface SiteTool {
  name: string;
  /** A folder that has one of these files holds a site. */
  configs: readonly string[];
  /** The site's source folders, relative to the folder that holds it. */
  sources(config: string): string[];
  /** The paths in its source that it skips by their names. Default: hidden ones. */
  skips?: RegExp;
  /** The setting that leaves out `path`, which is relative to the source. */
  exclusion(path: string): string;
}

const withExtensions = (name: string) => [".js", ".ts", ".mjs", ".mts", ".cjs"].map((extension) => name + extension);

/** The values of a key in YAML, TOML or JavaScript. A config is never run: a branch may have supplied it. */
function valuesOf(config: string, key: string): string[] {
  const setting = new RegExp(String.raw`^[^#\n]*?\b${key}["']?[ \t]*[:=][ \t]*["'\`]?([^\s"'\`,}]+)`, "gm");
  return [...config.matchAll(setting)].map(([, value = ""]) => value);
}

const sourceAt = (key: string, fallback: string) => (config: string) => [valuesOf(config, key)[0] ?? fallback];

/** Each plugin has a `path`, which the one for docs may leave out. A folder outside the site may be named in any way. */
function docusaurusSources(config: string): string[] {
  const hasDefault = !/\bdocs["']?:\s*(false|\{[^{}]*\bpath\b)/.test(config);
  const outside = config.match(/(?<=["'`])\.\.\/\w[\w/-]*(?=["'`])/g) ?? [];
  return [
    ...(hasDefault ? ["docs"] : []),
    ...valuesOf(config, "path").filter((path) => !path.startsWith("/")),
    ...outside,
  ];
}

const TOOLS: readonly SiteTool[] = [
  {
    name: "Docusaurus",
    configs: withExtensions("docusaurus.config"),
    sources: docusaurusSources,
    skips: /(^|\/)[._]/,
    exclusion: (path) => `add "${path}/**" to \`exclude\` in the options for docs`,
  },
  {
    name: "VitePress",
    configs: [...withExtensions(".vitepress/config"), ...withExtensions(".vitepress/config/index"), ".vitepress"],
    sources: sourceAt("srcDir", "."),
    exclusion: (path) => `set \`srcExclude: ["${path}/**"]\``,
  },
  {
    name: "VuePress",
    configs: [...withExtensions(".vuepress/config"), ".vuepress"],
    sources: () => ["."],
    exclusion: (path) => `add "!${path}" to \`pagePatterns\``,
  },
  {
    name: "Rspress",
    configs: withExtensions("rspress.config"),
    sources: () => ["docs"],
    exclusion: (path) => `add "${path}/**" to \`route.exclude\``,
  },
  {
    name: "MkDocs",
    configs: ["mkdocs.yml", "mkdocs.yaml"],
    sources: sourceAt("docs_dir", "docs"),
    exclusion: (path) => `set \`exclude_docs: /${path}/\``,
  },
  {
    name: "Sphinx",
    configs: ["conf.py"],
    sources: (config) => (/myst[_-]|recommonmark/.test(config) ? ["."] : []),
    exclusion: (path) => `add "${path}" to \`exclude_patterns\``,
  },
  {
    name: "Jekyll (GitHub Pages)",
    configs: ["_config.yml", "_config.yaml"],
    // Hexo's config has the same name, and `source_dir`.
    sources: (config) => [valuesOf(config, "source(?:_dir)?")[0] ?? "."],
    skips: /(^|\/)[._]/,
    exclusion: (path) => `add \`${path}\` to \`exclude\``,
  },
];

/** GitHub Pages can serve `docs/` with no config, and then nothing in the repository can leave a folder out. */
const SERVED_AS_IT_IS = ["docs/CNAME", "docs/.nojekyll", "docs/index.html"];

interface PublishedSite {
  tool: SiteTool;
  /** Its config, relative to the top of the work tree. */
  file: string;
  config: string;
  /** The memory folder, relative to the site's source. */
  path: string;
}

/** Warns when the memory folder is part of a site's source, so that sessions would be published, or break its build. */
export function examineSites({ repository: { root }, layout: { dir } }: RepositoryScope): Finding[] {
  const move = `set \`dir: .agent-sessions\` in .memnyxrc, run \`mv ${shellWord(dir)} .agent-sessions\`, and run \`git memnyx init\` again`;
  const warn = (site: string, hint: string) => {
    const message = `${dir}/ is in the source of ${site}, so sessions would be published, and their text can break its build.`;
    return finding("folder-published", "warning", message, hint);
  };
  const sites = sitesAround(root, dir);
  const sign =
    sites.length === 0 && dir.startsWith("docs/") && SERVED_AS_IT_IS.find((path) => existsSync(join(root, path)));
  if (sign) return [warn(`a site, such as GitHub Pages (there is a ${sign})`, `To keep them out, ${move}.`)];
  return sites
    .filter((site) => !leavesOut(site))
    .map(({ tool, file, path }) => warn(`a ${tool.name} site`, `In ${file}, ${tool.exclusion(path)}. Or ${move}.`));
}

/** The sites whose source holds `dir`. Their configs are in a folder above it, or in one at the top, such as website/. */
function sitesAround(root: string, dir: string): PublishedSite[] {
  const parents = dir.split("/").map((_, depth, parts) => parts.slice(0, depth).join("/") || ".");
  const atTop = listFolder(root).filter(
    (name) => !name.startsWith(".") && statIfPresent(join(root, name))?.isDirectory(),
  );
  return [...new Set([...parents, ...atTop])].flatMap((home) =>
    TOOLS.flatMap((tool) => {
      const file = tool.configs.map((name) => posix.join(home, name)).find((name) => existsSync(join(root, name)));
      if (file === undefined) return [];
      const config = attempt(() => readText(pathWithin(root, file))).value ?? "";
      const path = tool
        .sources(config)
        .map((source) => posix.relative(posix.join("/top", home, source), posix.join("/top", dir)))
        .find((route) => route.split("/")[0] !== "..");
      return path === undefined ? [] : [{ tool, file, config, path }];
    }),
  );
}

/** A config that names the folder does so to leave it out. One above it counts where it stands alone in a list of exclusions. */
function leavesOut({ tool, config, path }: PublishedSite): boolean {
  if ((tool.skips ?? /(^|\/)\./).test(path) || (path !== "" && config.includes(posix.basename(path)))) return true;
  const excluded = /exclude\w*["']?\s*[:=]\s*(\[[^\]]*|(?:-.*\s+)+)/i.exec(config)?.[1] ?? "";
  return excluded.split(/[\s,"'[]+/).some((item) => path.startsWith(`${item.replace(/\/?\*{0,2}$/, "")}/`));
}
