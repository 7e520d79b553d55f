// https://nodejs.org/api/util.html#utiltypes

type Test = (value: unknown) => boolean;

function tagged(...tags: string[]): Test {
  return (value) => Object(value) === value && tags.includes(Object.prototype.toString.call(value).slice(8, -1));
}

function instanceOf<Type>(type: abstract new (...args: never[]) => Type): (value: unknown) => value is Type {
  return (value): value is Type => value instanceof type;
}

export const isAnyArrayBuffer: Test = tagged("ArrayBuffer", "SharedArrayBuffer");
export const isArgumentsObject: Test = tagged("Arguments");
export const isArrayBuffer = instanceOf(ArrayBuffer);
export const isArrayBufferView: (value: unknown) => value is ArrayBufferView = ArrayBuffer.isView;
export const isAsyncFunction: Test = tagged("AsyncFunction", "AsyncGeneratorFunction");
export const isBigInt64Array = instanceOf(BigInt64Array);
export const isBigIntObject: Test = tagged("BigInt");
export const isBigUint64Array = instanceOf(BigUint64Array);
export const isBooleanObject: Test = tagged("Boolean");
export const isBoxedPrimitive: Test = tagged("BigInt", "Boolean", "Number", "String", "Symbol");
export const isCryptoKey: Test = tagged("CryptoKey");
export const isDataView = instanceOf(DataView);
export const isDate = instanceOf(Date);
export const isFloat32Array = instanceOf(Float32Array);
export const isFloat64Array = instanceOf(Float64Array);
export const isGeneratorFunction: Test = tagged("GeneratorFunction", "AsyncGeneratorFunction");
export const isGeneratorObject: Test = tagged("Generator", "AsyncGenerator");
export const isInt8Array = instanceOf(Int8Array);
export const isInt16Array = instanceOf(Int16Array);
export const isInt32Array = instanceOf(Int32Array);
export const isKeyObject: Test = tagged("KeyObject");
export const isMap = instanceOf(Map);
export const isMapIterator: Test = tagged("Map Iterator");
export const isNativeError = instanceOf(Error);
export const isNumberObject: Test = tagged("Number");
export const isPromise = instanceOf(Promise);
export const isRegExp = instanceOf(RegExp);
export const isSet = instanceOf(Set);
export const isSetIterator: Test = tagged("Set Iterator");
export const isSharedArrayBuffer: Test = tagged("SharedArrayBuffer");
export const isStringObject: Test = tagged("String");
export const isSymbolObject: Test = tagged("Symbol");
export const isUint8Array = instanceOf(Uint8Array);
export const isUint8ClampedArray = instanceOf(Uint8ClampedArray);
export const isUint16Array = instanceOf(Uint16Array);
export const isUint32Array = instanceOf(Uint32Array);
export const isWeakMap = instanceOf(WeakMap);
export const isWeakSet = instanceOf(WeakSet);

export function isTypedArray(value: unknown): boolean {
  return isArrayBufferView(value) && !isDataView(value);
}
