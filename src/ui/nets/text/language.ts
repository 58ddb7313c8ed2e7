import { ARC_KINDS, DECLARATION_KINDS } from "../../../nets/net";
import { monaco } from "../../kit/editor/monaco";

export const NET_LANGUAGE = "petri-net";

const LEADING = [
  ...ARC_KINDS,
  ...DECLARATION_KINDS,
  "net",
  "place",
  "capacity",
  "final",
  "id",
  "label",
  "silent",
  "transition",
  "with",
  "guard",
  "invariant",
  "layout",
];
const WITHIN = ["and", "or", "not", "in", "if", "else", "for", "of", "at", "via", "True", "False"];
const ROLES = "may call resume cancel observe internal blocks returns raises else".split(" ");

monaco.languages.register({ id: NET_LANGUAGE });

monaco.languages.setLanguageConfiguration(NET_LANGUAGE, {
  comments: { lineComment: "#" },
  brackets: [
    ["(", ")"],
    ["[", "]"],
  ],
});

monaco.languages.setMonarchTokensProvider(NET_LANGUAGE, {
  within: WITHIN,
  roles: ROLES,
  tokenizer: {
    root: [
      [/^\s+api\b/, "keyword", "@api"],
      [new RegExp(`^\\s*(?:${LEADING.join("|")})\\b(?! at \\()`), "keyword"],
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
});
