// Removes the methods from unfinished proposals that extism-js lacks or has in an earlier form.

import { iteratorPrototype } from "./iterator-protocol.ts";

for (const name of ["chunks", "includes", "join", "windows"]) Reflect.deleteProperty(iteratorPrototype, name);
for (const name of ["sliceToImmutable", "transferToImmutable"]) Reflect.deleteProperty(ArrayBuffer.prototype, name);
