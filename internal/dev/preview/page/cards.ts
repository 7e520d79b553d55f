// Where cards get their tools' results.
import { follow } from "../../page/builds.ts";

/** answers.go has the other half. */
export interface Answer {
  tool: string;
  /** The arguments, as they were sent. */
  input: string;
  result: unknown;
}

/** A React card's props, and the fields of a framed card's message. The host's are not public, so this shape is inferred. */
export interface CardData {
  tool: string;
  input: unknown;
  result: unknown;
}

export const CARD_READY = "neuralis:card-ready";
export const CARD_DATA = "neuralis:card-data/v1";

/** Beside an outcome, the stage shows only the cards of that call, which the workbench's page/widgets.ts writes on the frame. */
export const soleAnswer: Answer | null = JSON.parse(frameElement?.getAttribute("data-answer") ?? "null");

export function cardData({ tool, input, result }: Answer): CardData {
  try {
    return { tool, input: JSON.parse(input), result };
  } catch {
    return { tool, input: {}, result }; // a call needs no arguments
  }
}

/** Calls `answered` with the last answer of each tool in a scenario, and with each later one. */
export function followAnswers(scenario: string, answered: (answer: Answer) => void): void {
  follow(`/_preview/answers?${new URLSearchParams({ scenario })}`, answered);
}
