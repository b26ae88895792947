// Opens a file in Chromium: node browse.mjs FILE '[{"search": "", "width": 390, "scheme": "dark", "picture": "a.png"}]'.
// Prints what each step showed, with every request and every console message.
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const [file, steps] = process.argv.slice(2);
const args = process.getuid() === 0 ? ["--no-sandbox"] : [];
const browser = await puppeteer.launch({ executablePath: process.env.CHROMIUM, args, pipe: true });
const page = await browser.newPage(), url = pathToFileURL(file).href;
const result = { requests: [], messages: [], steps: [] };
page.on("request", (request) => request.url() !== url && result.requests.push(request.url()));
page.on("console", (message) => result.messages.push(message.text()));
page.on("pageerror", (error) => result.messages.push(String(error)));
let start = performance.now();
await page.goto(url);
result.loadMs = performance.now() - start;
for (const { search, width = 1100, height = 700, scheme = "light", picture, isWhole = true } of JSON.parse(steps)) {
  await page.setViewport({ width, height });
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
  start = performance.now();
  if (search !== undefined) {
    await page.$eval("input", (input, text) => { input.value = text; input.dispatchEvent(new Event("input")); }, search);
  }
  const seen = await page.evaluate(() => ({
    text: document.body.innerText,
    sections: Object.fromEntries([...document.querySelectorAll("section")].map((each) => [each.id, each.textContent])),
    tags: [...new Set([...document.body.querySelectorAll("*")].map((each) => each.localName))],
    links: [...document.querySelectorAll("a")].map((each) => each.getAttribute("href")),
    background: getComputedStyle(document.body).backgroundColor,
    overflows: document.documentElement.scrollWidth > innerWidth,
  }));
  result.steps.push({ ...seen, ms: performance.now() - start });
  if (picture) await page.screenshot({ path: picture, fullPage: isWhole });
}
await browser.close();
console.log(JSON.stringify(result));
