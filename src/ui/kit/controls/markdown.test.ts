import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const html = (text: string, isInline = false) =>
  renderToStaticMarkup(createElement(Markdown, { text, isInline })).replace(/^<[^>]*>|\s*<[^>]*>$/g, "");

test.each([
  ["# Task", "<h3>Task</h3>"],
  ["a <b onclick=x>b</b> &lt; c", "<p>a &lt;b onclick=x&gt;b&lt;/b&gt; &lt; c</p>"],
  ["[x](javascript:alert(1)) [y](notes.html)", "<p><span>x</span> <span>y</span></p>"],
  ["3. a", '<ol start="3">\n<li>a</li>\n</ol>'],
])("a task's text %j stays text", (text, expected) => {
  expect(html(text)).toBe(expected);
});

test("an image is a link, and a table is a table", () => {
  expect(html("![plot](https://example.org/a.png)")).toMatch(
    /^<p><a href="https:\/\/example.org\/a.png".*>plot<\/a>/,
  );
  expect(html("| a |\n|-|\n| 1 |")).toContain("<td>1</td>");
});

test.each([
  ["> 10", "&gt; 10"],
  ["- 1", "- 1"],
  ["1. `x`", "1. <code>x</code>"],
  ["# of paths", "# of paths"],
  ["<div>", "&lt;div&gt;"],
])("an option %j is no block", (text, expected) => {
  expect(html(text, true)).toBe(expected);
});
