import "./markdown.css";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { Children, createElement, type ReactNode, useMemo } from "react";

// A task's text comes from a stranger's link, so it becomes elements and never HTML.

const SAFE_LINK = /^(https?:\/\/|mailto:|#)/i;
/** The page's own headings come first. */
const TOP_HEADING = 3;

function decoded(text: string): string {
  return text.replace(
    /&#?\w{1,10};/g,
    (entity) => new DOMParser().parseFromString(entity, "text/html").body.textContent || entity,
  );
}

function element(tag: string, children: ReactNode[], props: object | null = null): ReactNode {
  return createElement(tag, props, ...children);
}

function table({ header, rows }: Tokens.Table): ReactNode {
  const row = (cells: Tokens.TableCell[], tag: string): ReactNode =>
    element(
      "tr",
      cells.map(({ tokens, align }) =>
        element(tag, render(tokens), { style: { textAlign: align ?? "start" } }),
      ),
    );
  const body = rows.map((cells) => row(cells, "td"));
  return element("table", [element("thead", [row(header, "th")]), element("tbody", body)]);
}

function renderOne(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "heading":
      return element(`h${Math.min(6, TOP_HEADING + token.depth - 1)}`, render(token.tokens));
    case "paragraph":
      return element("p", render(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return element(token.type, render(token.tokens));
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "list": {
      const items = token.items.map(({ tokens }) => element("li", render(tokens)));
      return token.ordered ? element("ol", items, { start: token.start }) : element("ul", items);
    }
    case "table":
      return table(token);
    case "link":
    case "image": {
      // The page's policy allows no outside image, so a link stands for it.
      const words = token.type === "image" ? [token.text || "Image"] : render(token.tokens);
      const link = { href: token.href, target: "_blank", rel: "noopener noreferrer", className: "text-link" };
      return SAFE_LINK.test(token.href) ? element("a", words, link) : element("span", words);
    }
    case "br":
    case "hr":
      return createElement(token.type);
    case "text":
      return token.tokens ? Children.toArray(render(token.tokens)) : decoded(token.text);
    case "escape":
      return token.text;
    case "space":
    case "def":
      return null;
    default:
      return token.raw;
  }
}

function render(tokens: Token[]): ReactNode[] {
  return tokens.map((token) => renderOne(token as MarkedToken));
}

export function Markdown({ text, isInline = false }: { text: string; isInline?: boolean }): ReactNode {
  return useMemo(() => {
    const props = { className: "markdown" };
    try {
      return isInline
        ? element("span", render(Lexer.lexInline(text)), props)
        : element("div", render(Lexer.lex(text)), props);
    } catch {
      // Nested too deeply to read as Markdown.
      return <pre>{text}</pre>;
    }
  }, [text, isInline]);
}
