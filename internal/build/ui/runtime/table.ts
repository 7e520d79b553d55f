// The host's table of shared modules, as a built module sees it. The builder also offers this file
// as "@neuralis/package-system/client/shared-modules" where the platform's library is not installed.

/** The table's name on globalThis. The builder fills it in. */
declare const NEURALIS_SHARED_GLOBAL: string;

type Namespace = Record<string, unknown>;
// Which of the two the host uses is not public.
type Table = Record<string, Namespace> | Map<string, Namespace>;

function tables(): Record<string, Table | undefined> {
  return globalThis as unknown as Record<string, Table | undefined>;
}

function lookUp(id: string): Namespace | undefined {
  const table = tables()[NEURALIS_SHARED_GLOBAL];
  return table instanceof Map ? table.get(id) : table?.[id];
}

/** Gives the one instance of a shared module, or throws. */
export function readSharedModule(id: string): Namespace {
  const namespace = lookUp(id);
  if (!namespace) {
    throw new Error(`The shared module "${id}" is missing from the host's table, globalThis.${NEURALIS_SHARED_GLOBAL}`);
  }
  return namespace;
}

/** Gives what `import x from id` means. A module without a default export stands for itself, as CommonJS does. */
export function readSharedDefault(id: string): unknown {
  const namespace = readSharedModule(id);
  return "default" in namespace ? namespace.default : namespace;
}

/** Puts a module in the table. A second, different instance is an error. */
export function publishSharedModule(id: string, namespace: Namespace): void {
  if ((lookUp(id) ?? namespace) !== namespace) {
    throw new Error(`The shared module "${id}" is already published, as another instance`);
  }
  const table = (tables()[NEURALIS_SHARED_GLOBAL] ??= {});
  if (table instanceof Map) {
    table.set(id, namespace);
  } else {
    table[id] = namespace;
  }
}
