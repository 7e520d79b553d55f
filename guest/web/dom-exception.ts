/** The legacy constants and the names that have them, in the order of their codes from 1. */
const legacyCodes = `INDEX_SIZE:IndexSize DOMSTRING_SIZE HIERARCHY_REQUEST:HierarchyRequest WRONG_DOCUMENT:WrongDocument
  INVALID_CHARACTER:InvalidCharacter NO_DATA_ALLOWED NO_MODIFICATION_ALLOWED:NoModificationAllowed NOT_FOUND:NotFound
  NOT_SUPPORTED:NotSupported INUSE_ATTRIBUTE:InUseAttribute INVALID_STATE:InvalidState SYNTAX:Syntax
  INVALID_MODIFICATION:InvalidModification NAMESPACE:Namespace INVALID_ACCESS:InvalidAccess VALIDATION TYPE_MISMATCH:TypeMismatch
  SECURITY:Security NETWORK:Network ABORT:Abort URL_MISMATCH:URLMismatch QUOTA_EXCEEDED:QuotaExceeded TIMEOUT:Timeout
  INVALID_NODE_TYPE:InvalidNodeType DATA_CLONE:DataClone`
  .split(/\s+/)
  .map((entry) => entry.split(":"));

/** https://webidl.spec.whatwg.org/#idl-DOMException */
export class DOMException extends Error {
  readonly #name: string;
  readonly #message: string;

  static {
    legacyCodes.forEach(([constant], index) => {
      for (const owner of [this, this.prototype]) Object.defineProperty(owner, `${constant}_ERR`, { value: index + 1 });
    });
  }

  constructor(message: string = "", name: string | { name?: string; cause?: unknown } = "Error") {
    const options = typeof name === "object" && name !== null ? name : { name };
    super(undefined, options);
    this.#message = `${message}`;
    this.#name = `${options.name}`;
  }

  override get name(): string {
    return this.#name;
  }

  override get message(): string {
    return this.#message;
  }

  get code(): number {
    return legacyCodes.findIndex(([, name]) => name && `${name}Error` === this.#name) + 1;
  }

  get [Symbol.toStringTag](): string {
    return "DOMException";
  }
}
