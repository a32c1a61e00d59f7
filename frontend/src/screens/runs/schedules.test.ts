import { expect, test } from "vitest";
import { nameSchedule } from "./schedules";

test.each([
  ["0 16 * * 5", "Fridays at 16:00"],
  ["5 9 * * 1-5", "Weekdays at 9:05"],
  ["0 * * * *", "Every hour"],
  ["0 9,17 * * *", undefined],
  ["0 9 1 * 5", undefined],
])("the schedule %j is named %j", (schedule, name) => {
  expect(nameSchedule(schedule)).toBe(name);
});
