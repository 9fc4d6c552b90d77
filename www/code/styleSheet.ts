// CodeMirror writes its styles into a <style> element, which the content security policy forbids.
// A constructed style sheet holds the same rules, and needs no exception to the policy.

import { StyleModule } from "style-mod";

const sheet = new CSSStyleSheet();
document.adoptedStyleSheets.push(sheet);

/** Each editor mounts only the styles that it needs itself, and all share the sheet. */
const mounted = new Set<StyleModule>();

StyleModule.mount = (_, modules) => {
  const known = mounted.size;
  for (const module of [modules].flat()) mounted.add(module);
  if (mounted.size > known) sheet.replaceSync([...mounted].map((it) => it.getRules()).join("\n"));
};
