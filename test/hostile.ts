/** Text that means something in HTML, XML, Markdown, DOT, Mermaid, TeX, Python, a spreadsheet or a terminal. */
export const HOSTILE = [
  "<img src=x onerror=alert(1)>",
  "</text><script>1</script>",
  "&amp; &#0; ]]> -->",
  '"]; n9 -> n0 [label="',
  "\\N \\l \\",
  "**a** `b` [c](d) _e_",
  "$$x^2$$ #35; fa:fa-car",
  '%%{init: {"a": 1}}%%',
  "\"\"\" ''' {x} \\x",
  "=1+1",
  "\u001b[2J\u009b31m\u202Eab",
];

/** A function with a condition for each, so that each comes into labels, docstrings, names and assertions. */
export const HOSTILE_SOURCE = `def pick(s: str):\n${HOSTILE.map(
  (text) => `    if s == ${JSON.stringify(text).replace("\\u001b", "\u001b")}:\n        return s\n`,
).join("")}`;
