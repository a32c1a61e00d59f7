import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const html = (text: string) => renderToStaticMarkup(<Markdown text={text} />);

test.each([
  ["**bold** and `a<b`", "<p><strong>bold</strong> and <code>a&lt;b</code></p>"],
  ["# Title", "<h3>Title</h3>"],
  ["3. three\n4. four", '<ol start="3"><li>three</li><li>four</li></ol>'],
  ["- [x] shipped", "☑ shipped"],
  ["| a |\n|--:|\n| 1 |", '<td style="text-align:right">1</td>'],
  ["[docs](https://example.com/a)", 'href="https://example.com/a"'],
  ["<me@example.com>", 'href="mailto:me@example.com"'],
  ["R&D <3", "R&amp;D &lt;3"],
])("renders %j", (text, expected) => {
  expect(html(text)).toContain(expected);
});

test.each([
  "[x](javascript:alert(1))",
  "[x](JaVaScRiPt:alert(1))",
  "[x](<java\tscript:alert(1)>)",
  "[x](data:text/html,hi)",
  "[x](file:///etc/passwd)",
  "[x](/orgx/api/v1/entity.archive)",
  "[x](//example.com)",
  "[x][ref]\n\n[ref]: javascript:alert(1)",
])("does not link %j", (text) => {
  expect(html(text)).not.toContain("<a");
});

test("shows HTML as text", () => {
  const output = html('<script>alert(1)</script>\n\nan <img src=x onerror="alert(1)"> inline');
  expect(output).toContain("&lt;script&gt;alert(1)&lt;/script&gt;");
  expect(output).not.toMatch(/<script|<img/);
});

test("links to an image instead of loading it", () => {
  const output = html("![chart](https://example.com/chart.png)");
  expect(output).toContain(">Image: chart</a>");
  expect(output).not.toContain("<img");
});

test("leaves a huge body unparsed", () => {
  expect(html("**a** ".repeat(20_000))).not.toContain("<strong>");
});
