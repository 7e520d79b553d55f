// Post a form, with a time limit
import axios from "axios";

export default async function () {
  return (await axios.postForm("https://api.example.test/files", { note: "a" }, { adapter: "fetch", timeout: 5000 })).data;
}
