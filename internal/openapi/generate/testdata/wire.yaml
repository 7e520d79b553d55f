openapi: 3.1.0
servers: [{ url: "https://{region}.example.com:443/v1", variables: { region: { default: api } } }]
x-shared:
  - &any { schema: {} }
paths:
  /simple/{a}/{b}:
    parameters: [{ name: a, in: path, <<: *any }]
    get: { operationId: simple, parameters: [{ name: b, in: path, explode: true, <<: *any }] }
  /label/{a}/{b}:
    get: { operationId: label, parameters: [{ name: a, in: path, style: label, <<: *any }, { name: b, in: path, style: label, explode: true, <<: *any }] }
  /matrix/{a}/{b}:
    get: { operationId: matrix, parameters: [{ name: a, in: path, style: matrix, <<: *any }, { name: b, in: path, style: matrix, explode: true, <<: *any }] }
  /query:
    get:
      operationId: query
      summary: "Ends */ a comment ${globalThis.x = 1} `and` \"quotes\" \u2028 __NAME__"
      parameters:
        - { name: form, in: query, <<: *any }
        - { name: flat, in: query, explode: false, <<: *any }
        - { name: space, in: query, style: spaceDelimited, <<: *any }
        - { name: pipe, in: query, style: pipeDelimited, <<: *any }
        - { name: deep, in: query, style: deepObject, <<: *any }
        - { name: raw, in: query, allowReserved: true, <<: *any }
        - { name: json, in: query, content: { application/json: { schema: {} } } }
        - { name: '$top"', in: query, <<: *any }
        - { name: form, in: header, <<: *any }
        - { name: Host, in: header, <<: *any }
        - { name: taste, in: cookie, <<: *any }
  /form:
    post:
      operationId: form
      requestBody:
        content:
          application/x-www-form-urlencoded: { schema: { properties: { meta: {} } }, encoding: { meta: { style: deepObject } } }
  /upload:
    post:
      operationId: upload
      requestBody: { content: { multipart/form-data: { schema: { properties: { file: { type: string, format: binary } } } } } }
  /basic: { get: { operationId: basic, security: [{ basicAuth: [] }] } }
  /keys: { get: { operationId: keys, security: [{ inQuery: [], inHeader: [], inCookie: [] }], parameters: [{ name: filter, in: query, <<: *any }] } }
  /oauth: { get: { operationId: oauth, security: [{ OAuth2: [read, list] }] } }
  /logout: { get: { operationId: leave } }
  /long: { get: { operationId: long } }
  /picture: { get: { operationId: picture, responses: { "200": { content: { image/png: {} } } } } }
components:
  securitySchemes:
    basicAuth: { type: http, scheme: basic }
    inQuery: { type: apiKey, in: query, name: key }
    inHeader: { type: apiKey, in: header, name: X-Key }
    inCookie: { type: apiKey, in: cookie, name: sid }
    OAuth2: { type: oauth2, flows: { clientCredentials: { tokenUrl: /token } } }
