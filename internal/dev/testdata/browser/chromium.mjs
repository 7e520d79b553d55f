import { chromium } from "playwright-core";

const [executablePath, address] = process.argv.slice(2);
export const args = process.argv.slice(4);

/** Opens the address, and runs the steps with the page, a wait for text, and the errors that the page has not caught. */
export async function visit(steps) {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
  const page = await browser.newPage();
  const uncaught = [];
  try {
    page.setDefaultTimeout(300_000);
    page.on("pageerror", (error) => uncaught.push(error.message));
    await page.goto(address);
    await steps({ page, uncaught, see: (text) => page.getByText(text).first().waitFor() });
  } catch (error) {
    console.error("The page shows:", await page.innerText("body"), uncaught);
    throw error;
  } finally {
    await browser.close();
  }
}
