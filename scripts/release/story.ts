import { rmSync } from "node:fs";
import type { Place } from "./place.js";
import { Recorder, type Stored } from "./recorder.js";

const SHOP_FILES = {
  "README.md": "# Shop\n",
  ".gitignore": "batch_logs/\n",
  ".memnyxrc": "merge:\n  sections: { Sprint: replace, Ideas: merge-list, Contracts: preserve }\n",
  "docs/PROJECT_STATUS.md": "# Shop\n\n## Status\n\n- Planning\n\n## Backlog\n\n- [ ] Open the shop\n",
};

/** Has the site's memnyx store memory in every form and state that it has. A new kind of stored data goes here. */
export function playStory(top: Place): Stored {
  const recorder = new Recorder();
  top.git("init", "-q", "--bare", "remote.git");
  const shop = top.repository("shop", SHOP_FILES);
  shop.git("remote", "add", "origin", top.folder("remote.git").path);
  shop.memnyx("init", "--agents", "none");
  shop.commitAll("Set up memnyx");
  shop.git("push", "-qu", "origin", "main");
  shop.git("remote", "set-head", "origin", "main");

  landSessions(recorder, shop, top);
  strandSessions(recorder, shop, top);
  leaveSessionsUnderWay(recorder, shop, top);
  shop.memnyx("notes", "sync");
  keepLocalMemory(recorder, top);
  fillWorkspace(recorder, top);
  return recorder.stored;
}

function landSessions(recorder: Recorder, shop: Place, top: Place): void {
  shop.git("switch", "-qc", "oauth");
  const folded = recorder.start(shop, "folded", "Add login", "--workstream", "auth", "--item", "Refresh tokens");
  shop.commit("Add login", { "src/auth.js": "export function refresh() {}\n" });
  const cookie = recorder.remember(shop, {
    kind: "decision",
    text: "Tokens live in an HttpOnly cookie",
    why: "Scripts can read localStorage",
    evidence: ["src/auth.js", "README.md"],
    decay: "permanent",
  });
  const hourly = recorder.remember(shop, { kind: "fact", text: "Access tokens expire hourly" });
  const regretted = recorder.remember(shop, { kind: "fact", text: "The vendor's discount is negotiable" });
  for (const [kind, text] of Object.entries({
    preference: "Prefer naïve names: größe, 大小 and 🙂 are fine",
    pitfall: "The proxy drops headers\n## that look like headings\nand <!-- comments --> too",
    risk: "The provider may retire its implicit flow",
    note: "The sandbox account resets on Mondays",
    approach: "Wrap the provider behind one adapter",
    followup: "Document the rotation",
    question: "Who owns the consent screen?",
    status: "Login works in staging",
    breadcrumb: "Compared three libraries",
  })) {
    recorder.remember(shop, { kind, text });
  }
  shop.memnyx("reconcile", "docs/PROJECT_STATUS.md", "--yes");
  // The user takes the write back, so only the clone's record says that these entries were offered.
  shop.git("checkout", "--", "docs/PROJECT_STATUS.md");
  shop.memnyx("finalize", "--outcome", "Login works", "--done", "Refresh tokens");
  folded.work = squashOnRemote(shop, top, "oauth");
  shop.memnyx("fold");
  recorder.forget(shop, regretted);
  shop.commitAll("Forget an entry");
  shop.git("push", "-q");

  shop.git("switch", "-qc", "expiry");
  const landed = recorder.start(shop, "landed", "Shorten the expiry");
  shop.commit("Shorten the expiry", { "src/expiry.js": "export const MINUTES = 10;\n" });
  recorder.supersede(shop, hourly, {
    kind: "fact",
    text: "Access tokens expire in ten minutes",
    buildsOn: [cookie.id],
  });
  shop.memnyx("finalize", "--outcome", "Tokens are short-lived");
  landed.work = squashOnRemote(shop, top, "expiry");
  shop.memnyx("notes", "rebuild");
}

/** Merges the current branch as a forge does, and returns to an up-to-date main. Returns the squash's id. */
function squashOnRemote(shop: Place, top: Place, branch: string): string {
  shop.git("push", "-q", "origin", branch);
  top.git("clone", "-q", "remote.git", "forge");
  const forge = top.folder("forge");
  forge.git("merge", "-q", "--squash", `origin/${branch}`);
  forge.git("commit", "-qm", `Land ${branch}`);
  forge.git("push", "-q", "origin", "main", `:${branch}`);
  rmSync(forge.path, { recursive: true });
  shop.git("switch", "-q", "main");
  shop.git("pull", "-q", "--prune");
  shop.git("branch", "-qD", branch);
  return shop.git("rev-parse", "HEAD");
}

function strandSessions(recorder: Recorder, shop: Place, top: Place): void {
  shop.git("switch", "-qc", "thumbnails");
  recorder.start(shop, "stranded", "Draw thumbnails");
  shop.commit("Draw thumbnails", { "src/thumbnails.js": "export const WIDTH = 200;\n" });
  recorder.remember(shop, { kind: "pitfall", text: "Resizing strips the colour profile", why: "The library does" });
  const regretted = recorder.remember(shop, { kind: "fact", text: "The photographer is overpaid" });
  shop.memnyx("finalize", "--outcome", "Thumbnails are drawn");
  shop.git("switch", "-q", "main");
  shop.git("branch", "-qD", "thumbnails");
  recorder.forget(shop, regretted);

  const removed = top.folder("shop-mail");
  shop.git("worktree", "add", "-q", "-b", "mail", removed.path);
  recorder.start(removed, "strandedUncommitted", "Send receipts").place = shop.name;
  recorder.remember(removed, { kind: "decision", text: "Receipts go out through a queue" }).place = shop.name;
  shop.git("worktree", "remove", "--force", removed.path);
}

function leaveSessionsUnderWay(recorder: Recorder, shop: Place, top: Place): void {
  shop.git("switch", "-qc", "export", "main");
  const pushed = recorder.start(shop, "pushed", "Export orders");
  pushed.work = shop.commit("Export orders", { "src/export.js": "export const SEPARATOR = ';';\n" });
  recorder.remember(shop, { kind: "decision", text: "Exports use semicolons", evidence: ["src/export.js"] });
  shop.memnyx("finalize", "--outcome", "Orders can be exported");
  shop.git("push", "-qu", "origin", "export");

  shop.git("switch", "-qc", "rewrite", "main");
  recorder.start(shop, "abandoned", "Rewrite it all");
  shop.memnyx("remember", "A rewrite would take a year");
  shop.memnyx("abandon");

  shop.git("switch", "-qc", "search", "main");
  recorder.start(shop, "parked", "Search the catalogue");
  recorder.remember(shop, { kind: "fact", text: "The catalogue has nine thousand titles" });
  shop.git("switch", "-q", "main");

  const billing = top.folder("shop-billing");
  shop.git("worktree", "add", "-q", "-b", "billing", billing.path);
  recorder.start(billing, "open", "Bill monthly", "--workstream", "billing", "--item", "Send invoices");
  billing.commit("Bill monthly", { "src/billing.js": "export const DAY = 1;\n" });
  recorder.remember(billing, { kind: "decision", text: "Amounts are whole cents", why: "Floats round badly" });
  recorder.remember(billing, { kind: "fact", text: "My laptop needs the office VPN" }, "private");
  billing.memnyx("checkpoint", "--next", "Wire the invoice route", "--context", "Tax is out of scope");
}

function keepLocalMemory(recorder: Recorder, top: Place): void {
  const local = top.repository("local");
  local.memnyx("init", "--local");
  recorder.start(local, "localFinalized", "Learn the build");
  recorder.remember(local, { kind: "pitfall", text: "The build needs Python on PATH", evidence: ["README.md"] });
  local.memnyx("finalize", "--outcome", "It builds");
  local.git("switch", "-qc", "docs");
  recorder.start(local, "localOpen", "Mend the manual");
  recorder.remember(local, { kind: "decision", text: "The manual stays in one page", why: "It is searched whole" });
}

function fillWorkspace(recorder: Recorder, top: Place): void {
  top.memnyx("workspace", "init", "workspace");
  const workspace = top.folder("workspace");
  recorder.start(workspace, "workspaceFinalized", "Plan the quarter");
  recorder.remember(workspace, { kind: "preference", text: "Plans fit on one page" });
  workspace.memnyx("finalize", "--outcome", "The quarter is planned");

  workspace.memnyx("workspace", "add", "notes", "Meeting notes");
  const notes = workspace.folder("projects/notes");
  recorder.start(notes, "folderFinalized", "File the minutes", "--workstream", "minutes", "--item", "File March");
  recorder.remember(notes, { kind: "decision", text: "Minutes are filed by month", why: "Weeks are too many" });
  recorder.remember(notes, { kind: "followup", text: "File April" });
  notes.memnyx("finalize", "--outcome", "March is filed", "--done", "File March");
  recorder.start(notes, "folderOpen", "Go on filing", "--workstream", "minutes", "--item", "File April");
  recorder.remember(notes, { kind: "pitfall", text: "The scanner skips stapled pages" });
  recorder.remember(notes, { kind: "note", text: "I find these meetings dull" }, "private");

  const api = top.repository("api");
  api.memnyx("init", "--agents", "none");
  api.commitAll("Set up memnyx");
  workspace.memnyx("workspace", "add", "api", "The public API", "--path", api.path);
  recorder.start(api, "linkedFinalized", "Version the API");
  recorder.remember(api, { kind: "decision", text: "Versions go in the URL" });
  api.memnyx("finalize", "--outcome", "The API is versioned");
}
