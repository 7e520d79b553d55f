// This passes with the stand-in and with React's own types.
import { createContext, lazy, memo, Suspense, useContext, useId, useReducer, useTransition } from "react";

const Unit = createContext("kg");
const Label = memo(({ count }: { count: number }) => <b id={useId()}>{count + useContext(Unit)}</b>);
const Later = lazy(async () => ({ default: Label }));

export function Counter() {
  const [count, add] = useReducer((sum: number, more: number) => sum + more, 0);
  const [pending, start] = useTransition();
  // @ts-expect-error
  add("1");
  return (
    <Unit.Provider value="g">
      <Suspense fallback="…">
        <Later count={count} />
      </Suspense>
      <button disabled={pending} onClick={() => start(() => add(1))} />
    </Unit.Provider>
  );
}
