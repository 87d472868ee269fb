// Every folder of src/, in order. A file may import only from its own folder and from those listed before it.
const FOLDERS = [
  ["text", "markdown"],
  ["merge/basics", "merge/parts", "merge/matching", "merge/combining", "merge"],
  ["model/scanning", "model", "model/entry", "model/session", "model/shared"],
  ["store", "git", "git/history", "git/reader", "config", "forge"],
  ["agents/profiles", "agents"],
  ["project/workspace", "project", "project/history", "project/stores", "project/open"],
  ["sessions", "sessions/forget"],
  ["delivery/judging", "delivery/notes", "delivery/wiring", "delivery", "delivery/git-hooks"],
  ["search/catalog", "search"],
  ["sources/formats", "sources/tools", "sources/reading", "sources/own", "sources/found", "sources"],
  ["freshness/syntax", "freshness/code", "freshness/following", "freshness"],
  ["roster", "workstreams"],
  ["brief/parts", "brief/sections", "brief/reminders", "brief"],
  ["curation/document", "curation/patch", "curation/files", "curation/site", "curation/reconcile", "curation/audit"],
  ["check/pull-request", "check/rules", "check"],
  ["report", "report/page"],
  ["operations", "operations/notes"],
  ["setup/plan", "setup/hooks", "setup/ci", "setup/agents", "setup/workspace", "setup"],
  ["library", "options", "hooks", "mcp"],
  ["cli/terminal", "cli/setting-up", "cli/recording", "cli/reading", "cli/delivering", "cli/curating"],
  ["cli/entry-points", "cli"],
].flat();

// These few files stand before all folders, and import none.
const FOUNDATION = "^src/(errors|env|build-info)\\.ts$";
const filesIn = (folders) => folders.map((folder) => `^src/${folder}/[^/]+$`);

module.exports = {
  forbidden: [
    ...FOLDERS.map((folder, index) => ({
      name: `${folder} imports only from the folders before it`,
      from: { path: filesIn([folder]) },
      to: {
        path: "^src/",
        pathNot: [FOUNDATION, ...filesIn(FOLDERS.slice(0, index + 1))],
      },
    })),
    {
      name: "every folder is in the list",
      from: { path: "^src/.+/", pathNot: filesIn(FOLDERS) },
      to: {},
    },
    {
      name: "the foundation imports no folder",
      from: { path: FOUNDATION },
      to: { path: "^src/", pathNot: FOUNDATION },
    },
    {
      name: "the folders before store do no I/O",
      from: { path: filesIn(FOLDERS.slice(0, FOLDERS.indexOf("store"))) },
      to: { path: "^(node:)?(fs|child_process|os|process)\\b" },
    },
    { name: "every import resolves", from: {}, to: { couldNotResolve: true, path: "^\\." } },
  ].map((rule) => ({ ...rule, severity: "error" })),
  // swc's parser reports type imports too, and needs no TypeScript compiler API.
  options: { parser: "swc", doNotFollow: "node_modules", exclude: "\\.d\\.ts$" },
};
