openapi: 3.1.0
servers: [{ url: "https://api.example.com/v1" }]
security: [{ token: [] }]
paths:
  /items/{id}:
    get: { operationId: getItem, summary: Get an item., parameters: [{ name: id, in: path, required: true, schema: { type: string } }] }
  /orders: { get: { operationId: listOrders } }
  /me: { get: { operationId: getMe } }
  /ping: { get: { operationId: ping } }
components:
  securitySchemes: { token: { type: http, scheme: bearer } }
