// What js-sdk offers to probe.js, as probeOptions does for go-sdk. The test fills in the address.
const quiet = () => {};

export default {
  config: { colour: "teal", url: "ECHO_SERVER" },
  allowedHosts: ["127.0.0.1"],
  logger: { trace: quiet, debug: quiet, info: quiet, warn: quiet, error: quiet },
  functions: {
    "extism:host/user": {
      shout: (host, text) => host.store((host.read(text)?.text() ?? "").toUpperCase()),
      sum: (_, a, b, c, d) => a + Number(b) + c + d,
      halve: (_, x) => x / 2,
      negate: (_, x) => BigInt.asUintN(64, -x),
      ignore: quiet,
    },
    "maths/integers": { successor: (_, x) => x + 1 },
  },
};
