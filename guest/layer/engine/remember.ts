const maxRemembered = 256;

/** Returns a function that keeps its recent answers. Patterns may come from outside, so it keeps only so many. */
export function remember<Answer>(compute: (source: string, flags: string) => Answer): (source: string, flags: string) => Answer {
  const answers = new Map<string, Answer>();
  return (source, flags) => {
    const key = `${flags.length}/${flags}${source}`;
    if (!answers.has(key)) {
      if (answers.size === maxRemembered) answers.clear();
      answers.set(key, compute(source, flags));
    }
    return answers.get(key)!;
  };
}
