export { declaringUtf8, decodeText, tryDecoding } from "../base/text/decode";
