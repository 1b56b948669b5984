// Writes each React component of the CC0 card package as an SVG file.
// Usage: node unpack_cards.mjs BUNDLE FOLDER
import { readFileSync, writeFileSync } from "node:fs";

const [bundle, folder] = process.argv.slice(2);
const CAMEL_CASE_IN_SVG = /^(viewBox|preserveAspectRatio|patternUnits|patternTransform)$/;

function attributeName(name) {
  if (name.startsWith("xlink") || name.startsWith("xmlns")) {
    return name.replace(/[A-Z]/, (letter) => `:${letter.toLowerCase()}`);
  }
  if (CAMEL_CASE_IN_SVG.test(name)) return name;
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

globalThis._extends = Object.assign;
globalThis.React = {
  createElement(tag, attributes, ...children) {
    const written = Object.entries(attributes ?? {})
      .filter(([, value]) => value !== undefined && typeof value !== "object")
      .map(([name, value]) => ` ${attributeName(name)}="${value}"`);
    return `<${tag}${written.join("")}>${children.join("")}</${tag}>`;
  },
};

const source = readFileSync(bundle, "utf8").replace(/^import .*$/gm, "");
const cards = await import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
for (const [name, draw] of Object.entries(cards)) {
  writeFileSync(`${folder}/${name.toUpperCase()}.svg`, draw({}));
}
