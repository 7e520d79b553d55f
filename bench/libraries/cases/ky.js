// Retry a failing request
import ky from "ky";

export default async function () {
  let retries = 0;
  const hooks = { beforeRetry: [() => void retries++] };
  return ky("https://api.example.test/busy", { retry: { delay: () => 1 }, hooks }).catch((error) => [error.response.status, retries]);
}
