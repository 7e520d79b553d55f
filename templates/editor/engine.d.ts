// The web globals that the engine has itself.

declare function atob(base64: string): string;
declare function btoa(binary: string): string;
declare class DOMException extends Error {
  constructor(message?: string, name?: string);
  readonly code: number;
}
