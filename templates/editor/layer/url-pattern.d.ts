type URLPatternPart = "protocol" | "username" | "password" | "hostname" | "port" | "pathname" | "search" | "hash";
type URLPatternInit = Partial<Record<URLPatternPart | "baseURL", string>>;
type URLPatternInput = string | URL | URLPatternInit;

interface URLPatternResult extends Record<URLPatternPart, { input: string; groups: Record<string, string | undefined> }> {
  inputs: URLPatternInput[];
}

interface URLPattern extends Readonly<Record<URLPatternPart, string>> {
  readonly hasRegExpGroups: boolean;
  test(input?: URLPatternInput, baseURL?: string): boolean;
  exec(input?: URLPatternInput, baseURL?: string): URLPatternResult | null;
}

// oxlint-disable-next-line no-var -- only a var is a member of globalThis
declare var URLPattern: {
  prototype: URLPattern;
  new (input?: URLPatternInput, options?: { ignoreCase?: boolean }): URLPattern;
  new (input: URLPatternInput, baseURL: string, options?: { ignoreCase?: boolean }): URLPattern;
};
