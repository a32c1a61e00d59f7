import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import { serveFake } from "./fake.ts";

type Row = { id: string; title: string; [field: string]: unknown };

/** Runs the fake OrgX service until the test ends. A hub that is given `env` uses it, and no keychain. */
export async function startOrgX(t: TestContext) {
  const { announced, noKeychain } = await serveFake(t, "./core/connect/orgx/fake/serve");
  const { url, key }: { url: string; key: string } = announced;

  async function steer(method: string, path: string, body?: object) {
    const response = await fetch(`${url}/fake/${path}`, { method, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  }
  const rows = (type: string): Promise<Row[]> => steer("GET", `rows?type=${type}`);
  return {
    key,
    env: { ORGX_BASE_URL: url, ...noKeychain },
    find: async (type: string, title: string) => (await rows(type)).find((row) => row.title === title),
    add: (row: object): Promise<Row> => steer("POST", "rows", row),
    edit: (row: Row) => steer("PATCH", "rows", row),
    fail: (how: "none" | "down" | "refuse") => steer("POST", `fault?is=${how}`),
    revokeKeys: () => steer("POST", "revoke"),
    expireLinks: () => steer("POST", "expire"),
  };
}
