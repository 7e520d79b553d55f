const shortNames = { input: "$_", lastMatch: "$&", lastParen: "$+", leftContext: "$`", rightContext: "$'" };

/** Each member of RegExp that tells of the last match, with its long name or the number of its group. */
export const staticNames: [string, string][] = [..."123456789"].map((digit) => [`$${digit}`, digit]);
for (const [long, short] of Object.entries(shortNames)) staticNames.push([long, long], [short, long]);
