// Written by `neuralis add api`, and again by --sync. Make your changes in a tool's handler.
import { connect } from "./client.ts";
import type { Answers, Arguments } from "./types.ts";

const operation = connect("https://api.example.com/v1", {
  "TOKEN": { kind: "bearer" },
});

export const api = {
  /** Get an item. */
  getItem: operation<Arguments["getItem"], Answers["getItem"]>({
    method: "GET",
    path: "/items/{id}",
    parameters: [{ name: "id", in: "path" }],
    security: [["TOKEN"]],
    retry: true,
  }),
  listOrders: operation<Arguments["listOrders"], Answers["listOrders"]>({
    method: "GET",
    path: "/orders",
    security: [["TOKEN"]],
    retry: true,
  }),
  getMe: operation<Arguments["getMe"], Answers["getMe"]>({
    method: "GET",
    path: "/me",
    security: [["TOKEN"]],
    retry: true,
  }),
  ping: operation<Arguments["ping"], Answers["ping"]>({
    method: "GET",
    path: "/ping",
    security: [["TOKEN"]],
    retry: true,
  }),
};
