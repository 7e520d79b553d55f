import { type ReactNode, useState } from "react";

export function Tally({ hidden }: NeuralisWidgetProps): ReactNode {
  const [count, setCount] = useState(0);
  return (
    <section className="tally" hidden={hidden}>
      <output>{count}</output>
      <button type="button" onClick={() => setCount(count + 1)}>
        Add one
      </button>
    </section>
  );
}
