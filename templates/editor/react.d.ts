// A stand-in for the commonest parts of @types/react. Install that, and `neuralis types` takes this away.

declare module "react" {
  export interface ReactElement {
    type: unknown;
    props: unknown;
    key: string | null;
  }
  export type ReactNode = ReactElement | string | number | boolean | null | undefined | Iterable<ReactNode>;
  export type ComponentType<Props = object> = (props: Props) => ReactNode;
  export type SetState<State> = (next: State | ((previous: State) => State)) => void;
  export type Context<Value> = ComponentType<{ value: Value; children?: ReactNode }> & {
    Provider: ComponentType<{ value: Value; children?: ReactNode }>;
  };

  export const Fragment: ComponentType<{ children?: ReactNode }>;
  export const Suspense: ComponentType<{ fallback?: ReactNode; children?: ReactNode }>;
  export function createContext<Value>(fallback: Value): Context<Value>;
  export function lazy<Props>(load: () => Promise<{ default: ComponentType<Props> }>): ComponentType<Props>;
  export function memo<Props>(component: ComponentType<Props>, same?: (a: Props, b: Props) => boolean): ComponentType<Props>;

  export function useContext<Value>(context: Context<Value>): Value;
  export function useDeferredValue<Value>(value: Value): Value;
  export function useId(): string;
  export function useReducer<State, Action extends [unknown?]>(
    reduce: (state: State, ...action: Action) => State,
    initial: State,
  ): [State, (...action: Action) => void];
  export function useSyncExternalStore<Value>(subscribe: (onChange: () => void) => () => void, read: () => Value): Value;
  export function useTransition(): [boolean, (action: () => void | Promise<void>) => void];
  export function useState<State>(initial: State | (() => State)): [State, SetState<State>];
  export function useEffect(effect: () => void | (() => void), dependencies?: readonly unknown[]): void;
  export const useLayoutEffect: typeof useEffect;
  export function useMemo<Value>(compute: () => Value, dependencies: readonly unknown[]): Value;
  export function useCallback<Callback extends Function>(callback: Callback, dependencies: readonly unknown[]): Callback;
  export function useRef<Value>(initial: Value): { current: Value };
  export function useRef<Value>(initial: Value | null): { current: Value | null };
}

declare module "react/jsx-runtime" {
  import type { ComponentType, ReactElement } from "react";

  export namespace JSX {
    type Element = ReactElement;
    type ElementType = string | ComponentType<any>;
    interface IntrinsicAttributes {
      key?: string | number;
    }
    interface ElementChildrenAttribute {
      children: unknown;
    }
    interface IntrinsicElements {
      [tag: string]: { [handler: `on${string}`]: ((event: any) => void) | undefined; [attribute: string]: unknown };
    }
  }
}
