// Read CSV
import Papa from "papaparse";

export default async function () {
  return Papa.parse('port,height\n"Brest, FR",6.1', { header: true, dynamicTyping: true }).data;
}
