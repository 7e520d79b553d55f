// Written by `neuralis add api`, and again by --sync. Make your changes in a tool's handler.

export interface Arguments {
  getItem: {
    "id": string;
  };
  listOrders: {};
  getMe: {};
  ping: {};
}

export interface Answers {
  getItem: unknown;
  listOrders: unknown;
  getMe: unknown;
  ping: unknown;
}
