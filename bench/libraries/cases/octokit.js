// Read a user
import { Octokit } from "@octokit/core";

export default async function () {
  return (await new Octokit({ baseUrl: "https://api.example.test/v1" }).request("GET /users/me")).data;
}
