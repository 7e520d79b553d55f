function checkMonth(month: number): number {
  if (month > 12) throw new Error("no such month");
  return month;
}

export function Detail({ state }) {
  return <p className="p-3">{`month ${checkMonth(state.month ?? 1)}`}</p>;
}
