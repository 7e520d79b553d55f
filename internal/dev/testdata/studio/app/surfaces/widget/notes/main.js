const refused = (action) => Promise.try(action).then(() => "allowed", () => "refused");
const storage = await refused(() => localStorage.length);
const route = await refused(() => fetch("/api/packages/studio/named"));
const code = await refused(() => new Function(""));
document.getElementById("out").textContent = `storage ${storage}, route ${route}, eval ${code}, ${document.compatMode}`;
