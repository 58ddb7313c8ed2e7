import { LINE_KEYWORDS } from "../../../nets/text/parse";
import type { OwnLanguage } from "../../kit/editor/monaco";

const WITHIN = ["and", "or", "not", "in", "if", "else", "for", "of", "at", "via", "True", "False"];
const ROLES = "may call resume cancel observe internal blocks returns raises else".split(" ");

export const NET_LANGUAGE: OwnLanguage = {
  id: "petri-net",
  tabSize: 2,
  configuration: {
    comments: { lineComment: "#" },
    brackets: [
      ["(", ")"],
      ["[", "]"],
    ],
  },
  tokens: {
    within: WITHIN,
    roles: ROLES,
    tokenizer: {
      root: [
        [/^\s+api\b/, "keyword", "@api"],
        [new RegExp(`^\\s*(?:${LINE_KEYWORDS.join("|")})\\b(?! at \\()`), "keyword"],
        [/#.*/, "comment"],
        [/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/, "string"],
        [/[A-Za-z_]\w*/, { cases: { "@within": "keyword", "@default": "" } }],
        [/\d+/, "number"],
      ],
      api: [
        [/^/, "", "@pop"],
        [/#.*/, "comment"],
        [/[A-Za-z_]\w*/, { cases: { "@roles": "keyword", "@default": "" } }],
      ],
    },
  },
};
