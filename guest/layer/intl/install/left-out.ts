import { leaveOut } from "../left-out.ts";

leaveOut("Date.prototype", Date.prototype, "toLocaleString toLocaleDateString toLocaleTimeString");
leaveOut("Number.prototype", Number.prototype, "toLocaleString");
leaveOut("BigInt.prototype", BigInt.prototype, "toLocaleString");
leaveOut("String.prototype", String.prototype, "localeCompare toLocaleLowerCase toLocaleUpperCase");
