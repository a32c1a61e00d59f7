// Times the dashboard in a real browser. docs/performance.md has the method.
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { details, openDashboard, see } from "./browser.ts";
import { type Hub, startHub } from "./hub.ts";

const [groups, tasksInGroup, notes, changes] = [100, 100, 10_000, 100_000];
const rounds = 7;

async function inParallel(count: number, job: (i: number) => Promise<unknown>) {
  let next = 0;
  const work = async () => {
    while (next < count) await job(next++);
  };
  await Promise.all(Array.from({ length: 16 }, work));
}

async function fill(hub: Hub) {
  const body = "What was agreed, and why, in about as many words as an agent writes. ".repeat(7);
  const [parents, tasks]: [string[], string[]] = [[], []];
  for (let i = 0; i < groups; i++)
    parents.push((await hub.call("entity.create", { type: "initiative", title: `Goal ${i}` })).id);
  await inParallel(groups * tasksInGroup, async (i) => {
    const task = { type: "task", title: `Step ${i}`, body, parent_id: parents[i % groups] } as const;
    tasks.push((await hub.call("entity.create", task)).id);
  });
  await inParallel(notes, (i) => hub.call("entity.create", { type: "note", body: `Lesson ${i}. ${body}` }));
  for (let batch = 0; (await hub.call("hub.status", {})).seq < changes; batch++) {
    const from = (batch * 500) % tasks.length;
    await hub.call("entity.update_many", { ids: tasks.slice(from, from + 500), domain: `area-${batch}` });
  }
}

/** Resolves with the time at which the page has painted an element that matches and holds the text. */
const painted = (page: Page, selector: string, text = "") =>
  page.evaluate(
    ([selector, text]) =>
      new Promise<number>((resolve) => {
        const look = () => {
          const isThere = [...document.querySelectorAll(selector)].some((e) => e.textContent.includes(text));
          if (isThere) setTimeout(() => resolve(performance.timeOrigin + performance.now()));
          else requestAnimationFrame(look);
        };
        requestAnimationFrame(look);
      }),
    [selector, text] as const,
  );

/** The browser's own measure, from an input to the next paint. It reports none under 16 ms. */
async function answerTime(page: Page, act: () => Promise<unknown>) {
  const since = await page.evaluate(() => performance.now());
  const observed = await page.evaluateHandle((since) => {
    const slowest = { millis: 16 };
    const options = { type: "event", durationThreshold: 16 };
    new PerformanceObserver((list) => {
      for (const { startTime, duration } of list.getEntries())
        if (startTime >= since) slowest.millis = Math.max(slowest.millis, duration);
    }).observe(options);
    return slowest;
  }, since);
  await act();
  await sleep(500);
  return (await observed.jsonValue()).millis;
}

test("the dashboard with 10,000 tasks and 100,000 changes", async (t) => {
  const hub = await startHub(t);
  await fill(hub);
  const agent = await hub.agent("wren");
  const page = await openDashboard(t, hub);
  const times = new Map<string, number[]>();
  const note = (name: string, millis: number) => times.set(name, [...(times.get(name) ?? []), millis]);
  const keys =
    (...keys: string[]) =>
    async () => {
      for (const key of keys) await page.keyboard.press(key);
    };
  const view = (name: string) => () => page.getByRole("button", { name, exact: true }).first().click();

  const inputs: Record<string, () => Promise<unknown>> = {
    "Next row": keys("j"),
    "Last row": keys("End"),
    "Open a task": keys("Enter"),
    "Close it": keys("Escape"),
    "Select all": keys("Control+a"),
    Deselect: keys("Escape"),
    "Type in the filter": keys("/", "7"),
    "Clear it": keys("Backspace", "Escape"),
    "Click Board": view("Board"),
    "Click Progress": view("Progress"),
    "Click Tree": view("Tree"),
    "Open the palette": keys("Control+k"),
    "Type in it": keys("s"),
    "Close the palette": keys("Escape"),
    "Go to Memory": keys("g", "m"),
    "Go to Activity": keys("g", "a"),
    "Go to Runs": keys("g", "r"),
    "Go to Settings": keys("g", "s"),
    "Go to Home": keys("g", "h"),
    "Go to Work": keys("g", "w"),
  };
  for (let round = 0; round < rounds; round++) {
    for (const [name, path, selector] of [
      ["Home", "inbox/", "[aria-label='While you were away'], [role=row], .empty"],
      ["Work", "work/", "[role=row]"],
    ] as const) {
      await page.goto(`${hub.url}/orgx/live/${path}`, { waitUntil: "commit" });
      const shown = await painted(page, selector);
      note(`Load ${name}`, shown - (await page.evaluate(() => performance.timeOrigin)));
    }
    await sleep(1000);
    for (const [name, act] of Object.entries(inputs)) note(name, await answerTime(page, act));

    await keys("Home", "j", "Enter")();
    await see(details(page));
    await sleep(500);
    const id = new URL(page.url()).searchParams.get("open") ?? "";
    const title = `Renamed in round ${round}`;
    const shown = painted(page, "[role=row]", title);
    const sent = Date.now();
    await agent.call("entity.update", { id, title });
    note("An agent's write shows", (await shown) - sent);
  }
  for (const [name, all] of times) {
    all.sort((a, b) => a - b);
    const [median, slowest] = [all[Math.floor(rounds / 2)], all.at(-1)].map((millis) => millis?.toFixed());
    console.log(`${name.padEnd(24)} median ${median?.padStart(5)} ms, slowest ${slowest?.padStart(5)} ms`);
  }
});
