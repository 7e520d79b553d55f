// TypeScript's ES2023 library declares Intl, and this is the little that the sandbox has beyond it.
// Of what is declared there, DisplayNames and formatRange throw, as does a locale that the sandbox lacks.

declare namespace Intl {
  interface Locale {
    getWeekInfo(): { firstDay: number; weekend: number[]; minimalDays: number };
  }
}
