import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { serveFake } from "./fake.ts";

const git = (dir: string, ...args: string[]) =>
  execFileSync("git", ["-C", dir, "-c", "user.name=Ana", "-c", "user.email=ana@example.com", ...args], {
    stdio: "pipe",
  });

/** Runs the fake Linear and GitHub over harbour/api and harbour/web, which have a checkout each. */
export async function startTrackers(t: TestContext) {
  const folder = await mkdtemp(join(tmpdir(), "orghub-trackers-"));
  const checkout = (name: string) => join(folder, name);
  const origins = ["api", "web"].map((name) => {
    git(folder, "init", "--bare", "-b", "trunk", `${name}.git`);
    git(folder, "clone", `${name}.git`, name);
    git(checkout(name), "commit", "--allow-empty", "-m", "Begin");
    git(checkout(name), "push", "origin", "HEAD:trunk");
    return `harbour/${name}=${checkout(name)}.git`;
  });
  const { announced, noKeychain } = await serveFake(t, "./core/connect/faketrackers", origins);
  const { url, ...keys }: { url: string; linear: string; github: string } = announced;

  async function steer(path: string, fields: Record<string, string>) {
    const response = await fetch(`${url}/fake/${path}`, {
      method: "POST",
      body: new URLSearchParams(fields),
    });
    assert.ok(response.ok, await response.text());
  }
  return {
    keys,
    checkout,
    env: { LINEAR_API_URL: `${url}/graphql`, GITHUB_API_URL: url, ...noKeychain },
    file: (title: string, body: string, label: string) => steer("ticket", { title, body, label }),
    comment: (on: string, author: string, body: string) => steer("comment", { on, author, body }),
    merge: (repository: string) => steer("merge", { repository }),
    /** For once the hub, whose worktrees belong to the checkouts, has stopped. */
    remove: () => rm(folder, { recursive: true }),
  };
}
