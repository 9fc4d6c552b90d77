// Finds the browsers that the tests drive. They are the one thing that may come from the system's packages.

import { attempt, fail, isExecutable, NPX, say, which } from "./shell.mjs";

/** How each package manager installs each browser. */
const COMMANDS = {
  "apt-get": {
    chromium: "sudo apt-get install chromium",
    firefox: "sudo apt-get install firefox-esr",
  },
  dnf: { chromium: "sudo dnf install chromium", firefox: "sudo dnf install firefox" },
  pacman: { chromium: "sudo pacman -S chromium", firefox: "sudo pacman -S firefox" },
  brew: { chromium: "brew install --cask google-chrome", firefox: "brew install --cask firefox" },
  winget: { chromium: "winget install Google.Chrome", firefox: "winget install Mozilla.Firefox" },
};

/** Gives the browser's path. */
export async function chromium() {
  const playwright = await import("@playwright/test");
  const find = () =>
    process.env.CHROMIUM ??
    which("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome") ??
    [
      playwright.chromium.executablePath(),
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      `${process.env.ProgramFiles}/Google/Chrome/Application/chrome.exe`,
    ].find(isExecutable);
  if (!find()) {
    say("The tests need Chromium, so Playwright will download it into your cache folder");
    if (!(await attempt([...NPX, "playwright", "install", "--no-shell", "chromium"])))
      await installAsRoot("chromium-headless-shell");
  }
  return find() ?? missing("chromium");
}

export async function firefox() {
  const find = () =>
    process.env.FIREFOX ??
    which("firefox", "firefox-esr") ??
    [
      "/Applications/Firefox.app/Contents/MacOS/firefox",
      `${process.env.ProgramFiles}/Mozilla Firefox/firefox.exe`,
    ].find(isExecutable);
  if (!find()) await installAsRoot("firefox-esr");
  return find() ?? missing("firefox");
}

/** WebKitGTK's driver, and a screen for its window. */
export async function webkit() {
  const isThere = () => which("WebKitWebDriver") && which("xvfb-run");
  const packages = ["webkit2gtk-driver", "xvfb", "xauth"];
  if (!isThere()) await installAsRoot(...packages);
  if (!isThere())
    fail(`the tests need WebKitGTK. On Debian: sudo apt-get install ${packages.join(" ")}`);
}

/**
 * For a container, where one is root already. Nothing here ever asks for more rights.
 * @param {string[]} names Debian's.
 */
async function installAsRoot(...names) {
  if (process.getuid?.() !== 0 || !which("apt-get")) return;
  say(`The tests need ${names.join(", ")}, which apt will install`);
  await attempt(["apt-get", "update", "-qq"]);
  const install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", ...names];
  await attempt(install, { DEBIAN_FRONTEND: "noninteractive" });
}

/**
 * @param {"chromium" | "firefox"} browser
 * @returns {never}
 */
function missing(browser) {
  const commands = Object.entries(COMMANDS).find(([manager]) => which(manager))?.[1];
  const command = commands?.[browser] ?? `npx playwright install --with-deps ${browser}`;
  fail(
    `the tests need ${browser}. Set ${browser.toUpperCase()} to its path, or install it with:\n\n    ${command}\n`,
  );
}
