// whereabouts_test.go names these lines.
function spin() {
  let n = Number("0");
  while (n < 10) {
    if (n > 20) n++;
  }
}
export const stuck = {
  spins() {
    for (;;) try { spin(); } catch {}
  },
  matches() {
    try { /^(a+)+$/.test("a".repeat(60) + "b"); } catch {}
  },
  async naps() {
    try { await new Promise((resolve) => setTimeout(resolve, 1e9)); } catch {}
  },
  async posts(url) {
    const body = new Blob(["a"]).stream(); // so fetch sends it after an await
    try { await fetch(url, { method: "POST", body, duplex: "half" }); } catch {}
  },
  async yields() {
    for (;;) await Promise.resolve();
  },
  async gathers() {
    await Promise.all([Promise.resolve(), (async () => { await Promise.resolve(); spin(); })().then(String)]);
  },
};
