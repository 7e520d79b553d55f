document.getElementById("module").onclick = () => {
  throw new Error("from the module");
};
