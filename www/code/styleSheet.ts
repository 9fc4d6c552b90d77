// CodeMirror writes its styles into a <style> element, which the content security policy forbids.
// A constructed style sheet holds the same rules, and needs no exception to the policy.

import { StyleModule } from "style-mod";

const sheet = new CSSStyleSheet();
document.adoptedStyleSheets.push(sheet);

StyleModule.mount = (_, modules) => {
  const rules = [modules].flat().map((module) => module.getRules());
  sheet.replaceSync(rules.join("\n"));
};
