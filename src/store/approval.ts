import { rmSync } from "node:fs";
import { join } from "node:path";
import { readJson } from "./files.js";
import { writeAtomically } from "./writes.js";

/** Both halves are approved together: a branch that changed either could send some secret to some server. */
export interface HostedEndpoint {
  url: string;
  tokenVariable: string;
}

function approvalFile(stateDir: string): string {
  return join(stateDir, "approved-endpoint.json");
}

export function isApproved(stateDir: string, { url, tokenVariable }: HostedEndpoint): boolean {
  const approved = readJson<HostedEndpoint | null>(approvalFile(stateDir));
  return approved?.url === url && approved.tokenVariable === tokenVariable;
}

/** Replaces any earlier approval. Without an endpoint, withdraws it. */
export function setApproval(stateDir: string, endpoint: HostedEndpoint | undefined): void {
  if (!endpoint) rmSync(approvalFile(stateDir), { force: true });
  else writeAtomically(approvalFile(stateDir), JSON.stringify(endpoint, ["url", "tokenVariable"]));
}
