// A stand-in. Its list is unlike the built-in guess: it has Anchor, and lacks Coffee.
export const ICON_LIBRARY = ["Anchor", "Bot", "Briefcase", "ChartLine", "Rocket", "Target"].map((glyph) => ({ group: "Things", glyph }));
export const ICON_ALIASES = { robot: "Bot" };

export function normalizeIconName(name) {
  const letters = (ICON_ALIASES[name] ?? name).replaceAll("-", "").toLowerCase();
  return ICON_LIBRARY.find(({ glyph }) => glyph.toLowerCase() === letters)?.glyph ?? null;
}
