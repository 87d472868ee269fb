import type { Command } from "../terminal/command.js";

export const command: Command<{ C?: string }> = {
  summary: "serve memory to an agent over the Model Context Protocol, on standard input and output",
  async run({ env, flags }) {
    // `--help` loads every command, and should not load the SDK.
    const { serve } = await import("../../mcp/server.js");
    await serve(env, { isFolderFixed: flags.C !== undefined });
    return { data: undefined, text: "" };
  },
};
