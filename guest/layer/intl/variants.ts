// The forms of one letter, such as its wide, circled and raised ones, differ only at the last level of a sort key.

/** Unicode's kinds of compatibility character, in the order in which they sort. JavaScript cannot look a kind up. */
const kinds: [weight: number, characters: RegExp][] = [
  [1, /[\u3000\uff00-\uffef]/u], // wide and narrow
  [3, /[ℂℊ-ℎℐ-ℓℕℙ-ℝℤℨℬ-ℴℹℼ-⅀ⅅ-ⅉ\ufb20-\ufb29\u{1d400}-\u{1d7ff}\u{1fbf0}-\u{1fbf9}]/u], // mathematical
  [4, /[①-⑳Ⓐ-⓪\u3244-\u3247\u3251-\u32bf\u32d0-\u32fe\u{1f12b}-\u{1f12e}\u{1f250}\u{1f251}]/u], // circled
  [20, /[\ufe50-\ufe6b]/u], // small
  [21, /[ª²³¹º\u02b0-\u02e4\u10fc\u1d2c-\u1d61\u1d78\u1d9b-\u1dbf⁰-ⁿ℠™\u2c7d\u2d6f\u3192-\u319f\ua69c\ua69d\ua770\ua7f1-\ua7f9\uab5c-\uab69\u{1f16a}-\u{1f16c}]/u], // raised
  [22, /[\u1d62-\u1d6a₀-ₜ\u2c7c]/u], // lowered
  [23, /[\ufe10-\ufe19\ufe30-\ufe48]/u], // vertical
  [24, /[\u00a0\u0f0c\u2007\u2011\u202f]/u], // unbreakable
  [25, /[\u3250\u32cc-\u32cf\u32ff-\u3357\u3371-\u33df\u33ff\u{1f130}-\u{1f14f}\u{1f190}\u{1f200}-\u{1f23b}]/u], // squared
  [27, /[¼-¾⅐-⅟↉]/u], // fractions
];
const otherKind = 2;
const firstAfterCapitals = 20;
const lateCapital = 26;
const capitalStep = 10;

/** Gives the weight of a character that has a compatibility decomposition. */
export function variantOf(character: string): number {
  return kinds.find(([, characters]) => characters.test(character))?.[0] ?? otherKind;
}

/** Orders by case and variant at once: a, its early variants, A, its early variants, and then the raised forms and the like. */
export function caseAndVariant(upper: boolean, variant: number): number {
  if (!upper) return variant;
  return variant < firstAfterCapitals ? variant + capitalStep : lateCapital;
}
