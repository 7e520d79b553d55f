/** Exists because some libraries look for it when they start, and never open one. */
export class WebSocket {
  static readonly CONNECTING = 0;
  static readonly OPEN = 1;
  static readonly CLOSING = 2;
  static readonly CLOSED = 3;

  readonly readyState: number = WebSocket.CLOSED;

  /** @deprecated It always throws. */
  constructor(..._args: unknown[]) {
    throw new Error("WebSocket is not available: the sandbox cannot keep a connection open. Use fetch.");
  }
}
