import type { Command } from "./terminal/command.js";

const workspace = (name: "init" | "add" | "update" | "remove" | "list") => async () => ({
  command: (await import("./setting-up/workspace.js"))[name],
});

/** The commands, under the headings that `--help` shows. Each is loaded only when it runs. Two words are a subcommand. */
export const COMMAND_GROUPS: Record<string, Record<string, () => Promise<{ command: Command }>>> = {
  "Setting up": {
    init: () => import("./setting-up/init.js"),
    uninstall: () => import("./setting-up/uninstall.js"),
    doctor: () => import("./setting-up/doctor.js"),
  },
  Recording: {
    start: () => import("./recording/start.js"),
    remember: () => import("./recording/remember.js"),
    confirm: () => import("./recording/confirm.js"),
    checkpoint: () => import("./recording/checkpoint.js"),
    finalize: () => import("./recording/finalize.js"),
    abandon: () => import("./recording/abandon.js"),
  },
  Reading: {
    brief: () => import("./reading/brief.js"),
    recall: () => import("./reading/recall.js"),
    sources: () => import("./reading/sources.js"),
    report: () => import("./reading/report.js"),
  },
  Delivering: {
    status: () => import("./delivering/status.js"),
    rescue: () => import("./delivering/rescue.js"),
    fold: () => import("./delivering/fold.js"),
    check: () => import("./delivering/check.js"),
    why: () => import("./reading/why.js"),
    "notes sync": () => import("./delivering/notes-sync.js"),
    "notes rebuild": () => import("./delivering/notes-rebuild.js"),
    forget: () => import("./recording/forget.js"),
  },
  Curating: {
    reconcile: () => import("./curating/reconcile.js"),
    audit: () => import("./curating/audit.js"),
    "merge-file": () => import("./curating/merge-file.js"),
  },
  Workspaces: {
    "workspace init": workspace("init"),
    "workspace add": workspace("add"),
    "workspace update": workspace("update"),
    "workspace remove": workspace("remove"),
    "workspace list": workspace("list"),
  },
  "For agents and hooks": {
    mcp: () => import("./entry-points/mcp.js"),
    hook: () => import("./entry-points/hook.js"),
  },
};
