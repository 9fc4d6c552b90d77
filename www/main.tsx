import { computed } from "@preact/signals";
import { render } from "preact";
import { App } from "./app/App";
import { hasCompiled } from "./engine/sources";
import { keepCompiler, keepOffline } from "./offline/register";
import { answered } from "./state/results";
import { language } from "./state/source";
import { start } from "./state/startup";

const root = document.getElementById("app");
if (root) {
  void start();
  computed(() => !!answered.value).subscribe((hasResult) => hasResult && keepOffline());
  computed(() => hasCompiled.value && language.value).subscribe((used) => {
    if (used) void keepCompiler("compiler");
    if (used === "glsl") void keepCompiler("glslang");
  });
  root.replaceChildren();
  render(<App />, root);
}
