import { mapTree, type Tree } from "../tree/tree.js";
export function baseLayer(..._parts: unknown[]): Tree { return mapTree({ file: "" }); }
