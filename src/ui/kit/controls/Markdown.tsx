import "./markdown.css";
import { type ComponentProps, type ReactNode, useMemo } from "react";
import renderMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";

// A task's text comes from a stranger's link, so it becomes elements and never HTML.

const SAFE_LINK = /^(https?:\/\/|mailto:|#)/i;

function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  if (!SAFE_LINK.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="text-link">
      {children}
    </a>
  );
}

const BLOCKS: Components = {
  // The page's own headings come first.
  ...{ h1: "h3", h2: "h4", h3: "h5", h4: "h6", h5: "h6" },
  a: Link,
  // The page's policy allows no outside image, so a link stands for it.
  img: ({ src, alt }) => <Link href={src}>{alt || "Image"}</Link>,
};

const INLINE: Components = { ...BLOCKS, p: ({ children }) => <>{children} </> };

/** An option such as `> 10` or `- 1` is no quotation or list. */
function withoutBlocks(this: { data(): object }): void {
  const blocks =
    "blockQuote codeFenced codeIndented definition headingAtx list setextUnderline thematicBreak";
  Object.assign(this.data(), { micromarkExtensions: [{ disable: { null: blocks.split(" ") } }] });
}

export function Markdown({ text, isInline = false }: { text: string; isInline?: boolean }): ReactNode {
  return useMemo(() => {
    const Tag = isInline ? "span" : "div";
    const options = isInline
      ? { remarkPlugins: [withoutBlocks, gfm], components: INLINE }
      : { remarkPlugins: [gfm], components: BLOCKS };
    try {
      return <Tag className="markdown">{renderMarkdown({ ...options, children: text })}</Tag>;
    } catch {
      // Nested too deeply to read as Markdown.
      return <pre>{text}</pre>;
    }
  }, [text, isInline]);
}
