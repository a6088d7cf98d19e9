// node read.js FORMAT < FILE: prints what an independent parser makes of it, as JSON.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const readers = {
  async elrc(text) {
    return (await import("@applemusic-like-lyrics/lyric")).parseLrcA2(text);
  },
  async ttml(text) {
    const { TTMLParser } = await import("@applemusic-like-lyrics/ttml");
    const { DOMParser } = require("@xmldom/xmldom");
    return new TTMLParser({ domParser: new DOMParser() }).parse(text);
  },
  async vtt(text) {
    const { WebVTTParser } = require("webvtt-parser");
    const { cues, errors } = new WebVTTParser(require("webvtt-parser/html-entities.json")).parse(text);
    return { cues, errors };
  },
};

const result = await readers[process.argv[2]](readFileSync(0, "utf8"));
console.log(JSON.stringify(result, (key, value) => (key === "parent" ? undefined : value)));
