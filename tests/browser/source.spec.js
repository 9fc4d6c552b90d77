import { expect, test } from "@playwright/test";
import { preview } from "vite";
import { data, dataPath, expectAccessible, file, open } from "./lab.js";
import { native } from "./native.js";

const FREXP = `// passes: lower_frexp(exact=false)
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { float x; int e; };
void main() {
  x = frexp(x, e);
}`;

const pixelAt = (canvas, x, y) =>
  canvas.evaluate(
    (element, at) => [...element.getContext("2d").getImageData(...at, 1, 1).data],
    [x, y],
  );

test("the first screen has source, its change, a picture and a calm verdict, without a compiler", async ({
  page,
}) => {
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  const lab = await open(page, "./");
  await expect(lab.editor).toContainText("void main()");
  await expect(lab.lines("after", ".changed").last()).toContainText("@store_output");
  await expect(lab.lines("after", ".changed").last()).toBeInViewport();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("No difference");
  await expect(page.locator(".preview canvas")).toHaveAttribute("data-stage", "sharp");
  await expect(page.locator(".problems")).toHaveCount(0);
  expect(requests.filter((address) => /(glslang|compiler).*wasm/.test(address))).toEqual([]);
  await expectAccessible(page);

  await lab.button("Paste a dump").click();
  await expect(lab.editor).toBeFocused();
  await expect(page.locator(".invitation")).toBeVisible();
});

test("a source line and its instructions light each other, also after passes", async ({ page }) => {
  const lab = await open(page);
  await lab.example("A Shadertoy image");
  await page.locator(".cm-line", { hasText: "return sin" }).click();
  const lit = lab.lines("after", ".lit");
  await expect(lit.filter({ hasText: "fsin" })).toHaveCount(2);
  await expect(lit.filter({ hasText: "store_output" })).toHaveCount(0);

  await lit.filter({ hasText: "fsin" }).first().click();
  await expect(page.locator(".in-block")).toContainText("return sin");
  await expect(lab.button("source line 4")).toBeVisible();
});

test("the bar above source has room for all its buttons", async ({ page }) => {
  await page.setViewportSize({ width: 1200, height: 700 });
  const lab = await open(page, "./");
  await lab.button("Open file").click({ trial: true });
  const bar = page.locator(".input > .panel-bar");
  expect(await bar.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
});

test("a comment keeps its colour over several lines", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(`${FREXP}\n/* if\n\nfor */ // /*\nfloat y;`);
  const comments = lab.editor.locator(".token-comment");
  await expect(comments).toHaveText([/passes/, "/* if", "for */", "// /*"]);
});

test("errors stand at their lines, and the last result stays", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(FREXP);
  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(verdict).toContainText("source line 6");
  await verdict.getByRole("button", { name: "Load counterexample" }).click();
  await page.getByText("Step through").click();
  await expect(page.locator(".stepper-detail").first()).toContainText("source line 6");

  await page.getByRole("tab", { name: "Changes" }).click();
  await page.locator(".cm-line", { hasText: "frexp(x" }).click();
  await page.keyboard.type(" y = 1;");
  await expect(page.getByRole("list", { name: "Problems in the input" })).toContainText(
    /6:\d+y: undeclared/,
  );
  await expect(lab.result).toContainText("Stale");
});

test("a Shadertoy picture stands the way that its author sees it, and time has a slider", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste(
    "void mainImage(out vec4 c, vec2 p) { c = vec4(p.y / iResolution.y, iTime, 0, 0); }",
  );
  await page.getByRole("tab", { name: "Picture" }).click();
  const canvas = page.locator("figure[aria-label=Picture][data-stage=sharp] canvas");
  await expect.poll(() => pixelAt(canvas, 0, 0)).toEqual([255, 0, 0, 255]);
  await page.getByRole("slider", { name: "iTime" }).fill("1");
  await expect.poll(() => pixelAt(canvas, 0, 255)).toEqual([0, 255, 0, 255]);
});

test("the stage and the entry point can be chosen, and the NIR can become the input", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.pickFile(
    file("plain.vert", "#version 330\nin vec4 a;\nout vec4 b;\nvoid main() { b = a; }"),
  );
  await expect(page.getByLabel("Stage")).toHaveValue("vertex");
  await page.getByLabel("Stage").selectOption("fragment");
  await expect(lab.editor).toContainText("// stage: fragment");
  await expect(page.getByLabel("Stage")).toHaveValue("fragment");

  await lab.example("A vertex and a fragment shader");
  await page.getByLabel("Shader", { exact: true }).selectOption({ label: "2 · vertex · place" });
  await expect(lab.result).toContainText("load_vertex_id");
  await lab.button("Use as input").click();
  await expect(lab.editor).toContainText("shader: MESA_SHADER_VERTEX");
  await expect(page.getByLabel("Language")).toHaveCount(0);
});

test("a SPIR-V file opens, and comes back from saved work and from a link", async ({
  page,
  context,
}) => {
  const lab = await open(page);
  await lab.pickFile(dataPath("subgroups/votes.spv"));
  await expect(lab.editor).toContainText("OpCapability");
  await lab.plain.uncheck();
  await expect(lab.result).toContainText("workgroup_size");
  const link = await lab.share();
  for (const address of ["./", link]) {
    const other = await open(await context.newPage(), address);
    await expect(other.editor).toContainText("OpCapability");
    await expect(other.result).toContainText("label: SPIR-V");
  }
  await lab.pickFile(file("empty.spv", "no module"));
  await expect(lab.toast).toContainText("magic number");
});

test("a link from the command line opens without a warning, also in an embed", async ({ page }) => {
  const link = native(["link", "-", "--base", "./"], data("runs/collatz.comp")).trim();
  const lab = await open(page, link);
  await expect(lab.result).toContainText("loop {");
  await expect(page.getByText("another result")).toHaveCount(0);
  await open(page, link.replace("./", "./?embed"));
  await expect(lab.result).toContainText("loop {");
});

test.describe("offline", () => {
  test.use({ serviceWorkers: "allow" });

  test("after one visit, the first example can be edited, and the GLSL lessons work", async ({
    page,
    context,
  }) => {
    // A server of its own, since only stopping that also cuts off the service worker.
    const server = await preview({ configFile: false, preview: { port: 0 } });
    const address = server.resolvedUrls.local[0];
    await open(page, address);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await server.close();
    await (await context.newCDPSession(page)).send("Network.clearBrowserCache");

    await page.goto("about:blank");
    const lab = await open(page, address);
    await lab.button("Fold unchanged lines").click();
    await replaceWord(page, "cos", "sin");
    await expect(lab.result).toContainText("fsin");
    for (const lesson of ["ssa", "branches", "loops", "division", "rules", "blame"]) {
      await page.goto(`${address}?lesson=${lesson}`);
      const shown = page.locator(".line, .picture-figure[data-stage=sharp]");
      await expect(shown.first(), lesson).toBeVisible();
    }
  });
});

test("the Run tab follows edits of GLSL, and a link made there opens with its run", async ({
  page,
  browser,
}) => {
  const lab = await open(page, "./");
  await page.getByRole("tab", { name: "Run" }).click();
  const results = (tab) => tab.locator(".run-sides[data-outdated=false]");
  await expect(results(page)).toContainText("0.9");
  await replaceWord(page, "0.9", "0.375");
  await expect(results(page)).toContainText("0.375");
  await replaceWord(page, "cos", "cosine");
  await expect(page.getByRole("alert")).toContainText("Not run");
  await replaceWord(page, "cosine", "sin");
  await expect(results(page)).toContainText("0.375");

  const other = await (await browser.newContext()).newPage();
  await other.goto(await lab.share());
  await expect(results(other)).toContainText("0.375");
  await other.getByRole("tab", { name: "Picture" }).click();
  await expect(other.locator(".picture-figure").first()).toHaveAttribute("data-stage", "sharp");
});

/** Types over a word of the source, as a small edit. */
async function replaceWord(page, word, next) {
  await page.locator(".cm-line", { hasText: word }).last().click();
  const line = await page.locator(".cm-line", { hasText: word }).last().innerText();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.insertText(line.trim().replace(word, next));
}

test("source that meets a limit is refused by its name, and the next edit works", async ({
  page,
}) => {
  const macros = [1, 2, 3, 4, 5, 6, 7, 8]
    .map((n) => `#define M${n} ${`M${n - 1} `.repeat(10)}\n`)
    .join("");
  const wgsl = (code) => `@compute @workgroup_size(1) fn main() { var x = 1u; ${code} }`;
  const lab = await open(page);
  const problems = page.getByRole("list", { name: "Problems in the input" });
  for (const [text, limit] of [
    [wgsl(`x = x${"\n+ x".repeat(20_000)};`), "stack limit"],
    [`@group(0) @binding(0) var t: texture_external;\n${wgsl("")}`, "texture_external"],
    [
      `#version 450\nout float x;\n#define M0 x += x;\n${macros}void main() { M8 }`,
      "memory limit of 512 MiB",
    ],
  ]) {
    await lab.paste(text);
    await expect(problems).toContainText(limit, { timeout: 60_000 });
    await lab.paste(wgsl("x = x * x;"));
    await expect(lab.result).toContainText("imul");
    await expect(problems).toHaveCount(0);
  }
});

test("a typo leaves the menus on the language and the stage that are in force", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste(FREXP);
  await expect(page.getByLabel("Stage")).toHaveValue("compute");
  await lab.paste("attribute vec4 place;\nviod main() {\n  gl_Position = place;\n}");
  await expect(page.getByRole("list", { name: "Problems in the input" })).toContainText("viod");
  await expect(page.getByLabel("Language")).toHaveValue("webgl");
  await expect(page.getByLabel("Stage")).toHaveValue("vertex");
});

test("a shader that is opened with its included file is one source, and so is its link", async ({
  page,
  browser,
}) => {
  const lab = await open(page);
  await lab.pickFile([
    file("tint.hlsli", "float4 tint() { return float4(0.375, 0, 0, 1); }"),
    file("paint.hlsl", '#include "tint.hlsli"\nfloat4 main() : SV_Target { return tint(); }'),
  ]);
  await expect(page.getByLabel("Language")).toHaveValue("hlsl");
  await expect(lab.editor).toContainText("// included file: tint.hlsli");

  const other = await (await browser.newContext()).newPage();
  await other.goto(await lab.share());
  await expect(other.getByRole("region", { name: "Result", exact: true })).toContainText("0.375");
});
