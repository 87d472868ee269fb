import { join } from "node:path";
import { expect, vi } from "vitest";
import { parse } from "yaml";
import { runGitHubJob, WORKFLOW } from "../support/github-job.js";
import { type Folder, Sandbox } from "../support/sandbox.js";
import { setUp } from "../support/team.js";
import { FORGE_URL, OWNER, PATIENCE, request } from "./gitea.js";

/** A private repository on Gitea with the pipeline that `init --ci github` writes, and a runner for its jobs. */
export class HostedProject {
  sandbox = new Sandbox();
  /** The clone that set it up. */
  work: Folder;
  #token: string;
  #name: string;
  #runs = 0;

  static async create(token, name) {
    await request(token, "/user/repos", { name, private: true, default_branch: "main" });
    return new HostedProject(token, `${OWNER}/${name}`);
  }

  constructor(token, name) {
    this.#token = token;
    this.#name = name;
    this.sandbox.variables.TMPDIR = this.sandbox.folder("tmp").path;
    this.work = this.sandbox.repository("ada");
    this.work.git("remote", "add", "origin", this.#url);
    this.work.git("config", "http.extraHeader", this.#authorization);
    setUp(this.work, "--ci", "github", "--agents", "none");
    this.work.commitAll("Set up memnyx");
    this.work.git("push", "-qu", "origin", "main");
  }

  get #url() {
    return `${FORGE_URL}/${this.#name}.git`;
  }

  get #authorization() {
    return `Authorization: token ${this.#token}`;
  }

  get #checkName() {
    return parse(this.work.read(WORKFLOW)).jobs.check.name;
  }

  api(path, body = undefined) {
    return request(this.#token, `/repos/${this.#name}${path}`, body);
  }

  /** A teammate's clone, with the hooks. */
  clone(name) {
    const clone = this.sandbox.clone(this.#url, name, "-c", `http.extraHeader=${this.#authorization}`);
    setUp(clone, "--clone");
    return clone;
  }

  /** Nobody may push to main, and a pull request merges only once the check has passed. */
  protectMain() {
    const required = { enable_status_check: true, status_check_contexts: [this.#checkName] };
    return this.api("/branch_protections", { rule_name: "main", enable_push: false, ...required });
  }

  async openPullRequest(head, base = "main") {
    return (await vi.waitFor(() => this.api("/pulls", { head, base, title: `Build ${head}` }), PATIENCE)).number;
  }

  /** Presses a merge button once. */
  tryMerge(number, button = "squash") {
    return this.api(`/pulls/${number}/merge`, { Do: button, delete_branch_after_merge: true });
  }

  /** Gitea refuses for as long as it is looking for conflicts. Returns the commit that the base then has. */
  async merge(number, button = "squash") {
    await vi.waitFor(() => this.tryMerge(number, button), PATIENCE);
    return (await this.api(`/pulls/${number}`)).merge_commit_sha;
  }

  /** Runs the check job, and reports its result to Gitea. */
  async runCheck(number) {
    const runner = this.#checkOut();
    const pull = await vi.waitFor(async () => {
      const found = await this.api(`/pulls/${number}`);
      expect(found.head.sha).toBe(runner.git("rev-parse", `origin/${found.head.ref}`));
      return found;
    }, PATIENCE);
    // GitHub checks out a test merge. Gitea publishes none, so it is made here.
    runner.git("checkout", "-q", "--detach", `origin/${pull.base.ref}`);
    runner.git("merge", "-q", "--no-ff", pull.head.sha);
    const files = this.sandbox.folder(`runner-${this.#runs}-files`);
    files.write("event.json", JSON.stringify({ pull_request: pull }));
    files.write("summary.md", "");
    const result = this.#runJob(runner, "check", {
      GITHUB_EVENT_NAME: "pull_request",
      GITHUB_EVENT_PATH: files.file("event.json"),
      GITHUB_STEP_SUMMARY: files.file("summary.md"),
      GITHUB_REF: `refs/pull/${number}/merge`,
      GITHUB_SHA: runner.git("rev-parse", "HEAD"),
    });
    const state = result.status === 0 ? "success" : "failure";
    await this.api(`/statuses/${pull.head.sha}`, { state, context: this.#checkName });
    return { ...result, summary: files.read("summary.md") };
  }

  /** Runs the fold job, as a push to main does. */
  runFold() {
    const runner = this.#checkOut();
    runner.git("checkout", "-q", "-B", "main", "origin/main");
    const result = this.#runJob(runner, "fold", { GITHUB_EVENT_NAME: "push", GITHUB_REF_NAME: "main" });
    expect(result.status, result.output).toBe(0);
  }

  /** What actions/checkout fetches with `fetch-depth: 0`. It leaves no credentials behind. */
  #checkOut() {
    const runner = this.sandbox.folder(`runner-${++this.#runs}`);
    runner.git("init", "-q");
    runner.git("remote", "add", "origin", this.#url);
    runner.git("-c", `http.extraHeader=${this.#authorization}`, "fetch", "-q", "--no-tags", "origin");
    return runner;
  }

  #runJob(runner, job, variables) {
    const programs = this.sandbox.folder("runner-programs");
    programs.script("gh", `exec node '${join(import.meta.dirname, "gh.mjs")}' "$@"`);
    const always = {
      PATH: `${programs.path}:${this.sandbox.variables.PATH}`,
      GITHUB_ACTIONS: "true",
      GITHUB_SERVER_URL: FORGE_URL,
      GITHUB_REPOSITORY: this.#name,
    };
    const expressions = { "github.server_url": FORGE_URL, "github.token": this.#token };
    return runGitHubJob(runner, job, { ...always, ...variables }, expressions);
  }
}
