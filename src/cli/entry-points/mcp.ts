import type { Command } from "../terminal/command.js";

export const command: Command = {
  summary: "serve memory to an agent over the Model Context Protocol, on standard input and output",
  options: {},
  async run({ env, options }) {
    // `--help` loads every command, and should not load the SDK.
    const { serve } = await import("../../mcp/server.js");
    await serve(env, { isFolderFixed: options.C !== undefined });
    return { data: undefined, text: "" };
  },
};
