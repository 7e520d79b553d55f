declare module "main" {
  export function run(): I32;
  export function echo(): I32;
}

declare module "extism:host" {
  interface user {
    shout(text: PTR): PTR;
    sum(a: I32, b: I64, c: F32, d: F64): F64;
    halve(x: F32): F32;
    negate(x: I64): I64;
    ignore(x: I32): void;
  }
}

declare module "maths" {
  interface integers {
    successor(x: I32): I32;
  }
}
