// Read a user
import { Client } from "@notionhq/client";

export default async function () {
  return new Client({ auth: "key", baseUrl: "https://api.example.test" }).users.me({});
}
