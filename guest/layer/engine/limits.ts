// extism-js does not check its stack, so a built-in that recurses without a limit can cost a host its instance.

/**
 * How deep JSON text, a pattern or an array that becomes text may be nested. It has room for arguments of
 * document.MaxDepth inside the host's own objects, and ordinary recursive code can still walk the result.
 */
export const maxDepth = 300;

/** How deep JSON.stringify and flat go. Each level takes little of the stack. */
export const maxWalkDepth = 2000;

export function tooDeep(what: string, limit: number): RangeError {
  return new RangeError(`${what} is nested more than ${limit} levels deep`);
}

/** Reports whether root holds more than maxWalkDepth levels. It does not recurse. */
export function isTooDeepToWalk<Node>(root: Node, childrenOf: (node: Node) => Node[]): boolean {
  let level = [root];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth === maxWalkDepth) return true;
    level = [...new Set(level.flatMap(childrenOf))];
  }
  return false;
}
