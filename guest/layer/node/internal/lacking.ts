// What takes the place of the parts of Node that the sandbox lacks. It loads, and throws by name when it is used.

/** Returns a value that throws when it, or any member of it, is called, constructed or converted. */
export function lacking(name: string, dependency?: string): Function {
  function refuse(): never {
    const message = `${name} is part of Node, and is not available in the sandbox${dependency ? `; the dependency "${dependency}" uses it` : ""}`;
    throw Object.assign(new Error(message), { code: "ERR_NOT_AVAILABLE" });
  }
  Object.defineProperty(refuse, Symbol.toPrimitive, { value: refuse });
  return withAnyMember(refuse, name, dependency);
}

function withAnyMember<Target extends object>(target: Target, name: string, dependency?: string): Target {
  return new Proxy(target, {
    // With a "then", it would pass for a promise.
    get: (_, key) => (typeof key === "symbol" || key === "then" || key in target ? Reflect.get(target, key) : lacking(`${name}.${key}`, dependency)),
  });
}

/** Returns a module with the given members, and a lacking one under any other name. */
export function lackingModule(name: string, dependency: string, members?: object): object {
  // The proxy is the prototype, which esbuild keeps when it copies a module's own members for an import.
  // TypeScript's helper would drop it, but makes no copy of an __esModule.
  const module: object = Object.create(withAnyMember({}, name, dependency), { __esModule: { value: true } });
  return Object.assign(module, members, { default: module });
}

/** Adds a lacking member to a module for each of the names. */
export function withLacking(name: string, module: object, names: string[]): object {
  return Object.assign(module, Object.fromEntries(names.map((member) => [member, lacking(`${name}.${member}`)])));
}
