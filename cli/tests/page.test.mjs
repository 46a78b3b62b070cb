// Runs alone, as its campaign has two seconds by the clock.

import assert from "node:assert/strict";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { bridgefuzz, findProgram, folder, narrow, read, report } from "./support.mjs";

const executablePath = process.env.BRIDGEFUZZ_BROWSER ?? findProgram("chromium", "google-chrome");
const hostile = `<script>document.title='owned'</script><img src=x> "]]> {{ x }} \`\`\``;

describe("the report page", { skip: !executablePath }, () => {
  const cwd = folder({
    "a.case": `bridgefuzz 1\nmode rooted\nmain new a extended # ${hostile}\nbg1 retain a\nmain expect a count 1\n`,
    "a.spec.js": `it(${JSON.stringify(hostile)}, () => fail(${JSON.stringify(hostile)}));`,
  });
  let browser;

  before(async () => {
    bridgefuzz(0, ["fuzz", "--time", "2s", "--seed", "1", "--no-seeds", ...narrow, "--corpus", "corpus", "--out", "clean"], { cwd });
    bridgefuzz(1, ["replay", "a.case", "--out", "case"], { cwd });
    bridgefuzz(1, ["spec", "a.spec.js", "--mode", "rooted", "--out", "spec"], { cwd });
    bridgefuzz(1, ["merge", "clean", "case", "spec", "--out", "found"], { cwd });
    browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  });
  after(() => browser?.close());

  async function open(results, options) {
    const page = await browser.newPage(options);
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(path.join(cwd, results, "index.html")).href);
    assert.equal(requests.length, 1);
    return page;
  }

  test("clean: shows the verdict, the matrix and the charts", async () => {
    const page = await open("clean");
    assert.equal(await page.textContent("h1"), "bridgefuzz fuzz: clean");
    const { executions } = report(cwd, "clean").runs[0];
    assert.equal(await page.textContent("#matrix td.clean"), executions.toLocaleString("en"));
    assert.equal(await page.locator("svg polyline[points*=',']").count(), report(cwd, "clean").progress[0].samples.length > 1 ? 4 : 0);
    assert.equal(await page.locator("article").count(), 0);
  });

  test("findings: shows threads, counts, the failing step and the command", async () => {
    const page = await open("found");
    const [finding] = report(cwd, "found").findings;
    const article = page.locator(`#finding-${finding.id}`);
    assert.deepEqual(await article.locator("th.on-thread").allTextContents(), ["main", "bg1"]);
    assert.deepEqual(await article.locator("td.retains span").allTextContents(), ["1", "2"]);
    assert.equal(await article.locator("tr.failed .action").textContent(), "expect a count 1");
    assert.equal(await article.locator(".command").textContent(), finding.reproduce);
  });

  test("hostile text stays text, on the page and in junit.xml", async () => {
    const page = await open("found");
    assert.equal(await page.locator("script, img").count(), 0);
    assert.ok((await page.locator("h3").last().textContent()).includes(hostile));
    const messages = await page.evaluate((xml) => {
      const parsed = new globalThis.DOMParser().parseFromString(xml, "text/xml");
      if (parsed.querySelector("parsererror")) return [];
      return [...parsed.querySelectorAll("failure")].map((node) => node.getAttribute("message"));
    }, read(cwd, "found/junit.xml"));
    assert.ok(messages[1].includes(hostile));
  });

  test("follows the colour scheme, and fits a phone", async () => {
    for (const [colorScheme, bright] of [["light", true], ["dark", false]]) {
      const page = await open("found", { colorScheme, viewport: { width: 380, height: 700 } });
      const body = await page.locator("body").evaluate((node) => ({
        background: globalThis.getComputedStyle(node).backgroundColor,
        width: node.scrollWidth,
      }));
      assert.equal(Number(body.background.match(/\d+/)[0]) > 128, bright);
      assert.ok(body.width <= 380);
    }
  });
});
