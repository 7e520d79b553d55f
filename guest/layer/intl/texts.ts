// The tables of data/. A locale's row is "parent|key=text|key=text…", in which an empty text removes the parent's.

export type Table = Record<string, string>;
export type Texts = Record<string, string>;

const unpacked = new Map<Table, Record<string, Texts>>();

/** Unpacks a locale's row on first use. */
export function textsOf(table: Table, locale: string): Texts {
  const rows = unpacked.get(table) ?? {};
  let texts = rows[locale];
  if (!texts) {
    const [parent, ...entries] = table[locale].split("|");
    texts = Object.create(parent ? textsOf(table, parent) : null) as Texts;
    for (const entry of entries) {
      const equals = entry.indexOf("=");
      texts[entry.slice(0, equals)] = entry.slice(equals + 1);
    }
    unpacked.set(table, { ...unpacked.get(table), [locale]: texts });
  }
  return texts;
}

/** Remembers what make gives for a key. It forgets everything when full, since keys come from callers. */
export function memoized<Value>(limit: number, make: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size >= limit) known.clear();
      known.set(key, (value = make(key)));
    }
    return value;
  };
}
