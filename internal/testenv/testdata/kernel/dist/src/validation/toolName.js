// A stand-in. Its rule is unlike the built-in guess: it takes dots, and no capitals.
export const TOOL_NAME_PATTERN = /^[a-z0-9_.-]{1,64}$/;
export const isWireSafeToolName = (name) => TOOL_NAME_PATTERN.test(name);
