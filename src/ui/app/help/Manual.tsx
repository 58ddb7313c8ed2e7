import "../../kit/controls/markdown.css";
import "./manual.css";
import { ArrowLeft, BookOpen } from "lucide-react";
import {
  type ComponentProps,
  createContext,
  type ReactNode,
  useContext,
  useEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import renderMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import { NOT_FETCHED } from "../../../base/errors";
import { Button, TextLink } from "../../kit/controls/Button";
import { Modal } from "../../kit/controls/Modal";
import { anchorOf, hasPage, loadPage } from "./pages";

const CONTENTS = "README.md";

const GoContext = createContext<(href: string) => void>(() => {});

function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  const go = useContext(GoContext);
  if (/^https?:/.test(href))
    return (
      <a href={href} target="_blank" rel="noopener noreferrer" className="text-link">
        {children}
      </a>
    );
  // The repository's other files are not served.
  if (!href.startsWith("#") && !hasPage(href.split("#")[0] ?? "")) return children;
  return <TextLink onClick={() => go(href)}>{children}</TextLink>;
}

const COMPONENTS: Components = {
  // The dialog's own heading comes first.
  ...{ h1: "h3", h2: "h4", h3: "h5" },
  a: Link,
};

/** `topic` is a link as the manual writes one, such as `nets.md#analysis`. */
export function Manual({ topic, onClose }: { topic: string; onClose: () => void }): ReactNode {
  const [trail, setTrail] = useState([topic]);
  const [shown, setShown] = useState<{ page: string; anchor?: string; text: string }>();
  const article = useRef<HTMLElement>(null);
  const go = (link: string): void =>
    setTrail((old) => [...old, link.startsWith("#") ? shown?.page + link : link]);

  useEffect(() => {
    const [page = CONTENTS, anchor] = trail.at(-1)?.split("#") ?? [];
    let isWanted = true;
    loadPage(page)
      .catch(() => NOT_FETCHED)
      .then((text) => isWanted && setShown({ page, anchor, text }));
    return () => {
      isWanted = false;
    };
  }, [trail]);

  useEffect(() => {
    const headings = [...(article.current?.querySelectorAll("h3, h4, h5") ?? [])];
    const heading = headings.find(({ textContent }) => anchorOf(textContent) === shown?.anchor);
    (heading ?? headings[0])?.scrollIntoView();
    article.current?.focus({ preventScroll: true });
  }, [shown]);

  const content = useMemo(
    () =>
      shown &&
      renderMarkdown({
        remarkPlugins: [gfm],
        components: COMPONENTS,
        children: shown.text,
      }),
    [shown],
  );
  return (
    <Modal title="Manual" isWide onClose={onClose}>
      <div className="manual-bar">
        <Button disabled={trail.length === 1} onClick={() => setTrail(trail.slice(0, -1))}>
          <ArrowLeft /> Back
        </Button>
        <Button onClick={() => go(CONTENTS)}>
          <BookOpen /> Contents
        </Button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <article ref={article} className="manual" tabIndex={0}>
        <GoContext value={go}>
          <div className="markdown">{content ?? "Loading…"}</div>
        </GoContext>
      </article>
    </Modal>
  );
}
