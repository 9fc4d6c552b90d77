import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.PORT ?? 4173);

/** A whole Chromium loads two pages for the address bar of each window, which doubles a short test. */
const WITHOUT_POPUPS =
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup";

export default defineConfig({
  testDir: "tests/browser",
  forbidOnly: !!process.env.CI,
  workers: 2,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: `http://localhost:${PORT}/`,
    viewport: { width: 1440, height: 1000 },
    permissions: ["clipboard-read", "clipboard-write"],
    // A service worker would hide requests from the tests that intercept them.
    serviceWorkers: "block",
    launchOptions: { executablePath: process.env.CHROMIUM, args: [WITHOUT_POPUPS] },
  },
  // Vite's own server would spend a fifth of the time on compressing.
  webServer: { command: `node npm/playground.js --port ${PORT}`, port: PORT },
});
