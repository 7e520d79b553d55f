// Send a query
import { request } from "graphql-request";

export default async function () {
  return request("https://api.example.test/graphql", "query Viewer { viewer { name } }");
}
