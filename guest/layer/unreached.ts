// Globals that extism-js has in every module, and that a package must not find by a computed name.

// A package has this one where its code names it, and that feature runs later.
Reflect.deleteProperty(globalThis, "URLPattern");
// lodash refuses some work where it sees this.
Reflect.deleteProperty(globalThis, "__core-js_shared__");

export {};
