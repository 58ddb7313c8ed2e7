import { ARC_KINDS, DECLARATION_KINDS } from "../../../nets/net";
import { monaco } from "../../editor/monaco";

export const NET_LANGUAGE = "petri-net";

const LEADING = [
  ...ARC_KINDS,
  ...DECLARATION_KINDS,
  "net",
  "place",
  "capacity",
  "transition",
  "with",
  "guard",
  "invariant",
  "layout",
];
const WITHIN = ["and", "or", "not", "in", "if", "else", "for", "of", "at", "via", "True", "False"];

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
  tokenizer: {
    root: [
      [new RegExp(`^\\s*(?:${LEADING.join("|")})\\b(?! at \\()`), "keyword"],
      [/#.*/, "comment"],
      [/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/, "string"],
      [/[A-Za-z_]\w*/, { cases: { "@within": "keyword", "@default": "" } }],
      [/\d+/, "number"],
    ],
  },
});
