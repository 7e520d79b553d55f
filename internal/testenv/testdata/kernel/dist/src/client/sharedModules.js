// A stand-in. Neither value is the built-in guess, and the key takes evaluating.
export const SHARED_MODULE_GLOBAL_KEY = ["__stand", "in_table__"].join("_");
export const UI_MODULE_HOST_API_VERSION = 7;
