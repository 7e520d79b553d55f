function Price({ value }) {
  return <p>{value}</p>;
}

export function Fault({ state }) {
  if (state.fault === "value") throw { status: 403 };
  return <Price value={state.fault === "child" ? { euros: 1 } : "No fault"} />;
}
