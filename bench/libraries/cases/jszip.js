// Write and read an archive
import JSZip from "jszip";

export default async function () {
  const bytes = await new JSZip().file("a.txt", "é".repeat(99)).generateAsync({ type: "uint8array", compression: "DEFLATE" });
  return (await JSZip.loadAsync(bytes)).file("a.txt").async("string");
}
