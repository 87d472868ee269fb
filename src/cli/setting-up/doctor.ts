import { doctor } from "../../setup/doctor.js";
import type { ServerHealth } from "../../setup/mcp-probe.js";
import { count, quoted } from "../../text/display.js";
import { type Command, lines } from "../terminal/command.js";
import { findingsReport } from "../terminal/findings.js";

const EXIT_GRACE_MS = 1000;

export const command: Command<{ mcp?: boolean; timeout?: number }> = {
  summary: "examine the set-up, and prove that hooks fire in each worktree",
  options: {
    mcp: { type: "switch", help: "also start or call this folder's MCP servers, and list their tools" },
    timeout: { type: "count", value: "seconds", help: "how long each server has for that (default: 10)" },
  },
  async run({ env, options: { mcp, timeout } }) {
    const data = await doctor(env, { mcp, timeoutSeconds: timeout });
    // A server that hung may have left a child of its own, which holds our pipes open.
    if (mcp) setTimeout(() => process.stdout.write("", () => process.exit()), EXIT_GRACE_MS).unref();
    const allClear = data.hooks ? "All is well: the git hooks fire in every worktree." : "All is well.";
    const report = findingsReport(data, allClear);
    const hasOnlyNotices = data.findings.length > 0 && data.findings.every(({ severity }) => severity === "notice");
    const none = data.servers?.length === 0 && "No MCP server is configured for this folder.";
    return { ...report, text: lines(none, data.servers?.map(describeServer), report.text, hasOnlyNotices && allClear) };
  },
};

function describeServer({ name, status, tools }: ServerHealth): string {
  const listed = status === "connected" ? `, ${count(tools.length, "tool")}` : "";
  return quoted(`MCP server ${name}: ${status}${listed}${tools.length > 0 ? ` (${tools.join(", ")})` : ""}`, 2000);
}
