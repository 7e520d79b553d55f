# One operation of GitHub's API, described for the README's session.
openapi: 3.0.3
info: { title: GitHub, version: "1" }
servers: [{ url: "https://api.github.com" }]
security: [{ githubToken: [] }]
paths:
  /repos/{owner}/{repo}:
    get:
      operationId: count
      summary: Count a repository's stars
      description: Use it when asked how popular a project on GitHub is.
      parameters:
        - { name: owner, in: path, required: true, description: The account., schema: { type: string, example: acme } }
        - { name: repo, in: path, required: true, description: The repository., schema: { type: string, example: rocket } }
      responses:
        "200":
          description: The repository.
          content:
            application/json:
              schema: { type: object, properties: { stargazers_count: { type: integer, example: 42 }, forks_count: { type: integer, example: 7 } } }
components:
  securitySchemes: { githubToken: { type: http, scheme: bearer } }
