// Chai dispatches an Event for each method that it defines, and an Event reads the clock. After a reading at load,
// the library and the test file would load again for each test. So the clock is stopped until the library is set up.

const { now } = performance;
performance.now = (): number => 0;

export function restartClock(): void {
  performance.now = now;
}
