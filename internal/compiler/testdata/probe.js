// `run` evaluates its input, so that one module serves every case.
const functions = Host.getFunctions();

module.exports = {
  async run() {
    const value = await eval(Host.inputString());
    if (value !== undefined) Host.outputString(String(value));
  },
  echo() {
    Host.outputBytes(Host.inputBytes());
  },
};
