import * as z from "zod";
import { isRecord, valueIn } from "../../engine/collections.js";
import type { ClaimRequest, ClaimTemplate } from "../../model/storage.js";
import { listIn, textIn } from "../manifests/plain.js";
import { checkedBy } from "./structures.js";
import { mismatch, name, once } from "./values.js";

/** Of a PersistentVolumeClaim, or a template of one. */
export function claimRequestOf(claim: unknown): ClaimRequest {
  const storageClass = valueIn(claim, "spec", "storageClassName");
  const modes = listIn(claim, "spec", "accessModes");
  return {
    storageClass: storageClass === "" ? "" : (textIn(claim, "spec", "storageClassName") ?? null),
    isShared: modes.includes("ReadWriteMany") || modes.includes("ReadOnlyMany"),
  };
}

export const claimTemplate = once(() =>
  checkedBy<ClaimTemplate>(
    () => z.record(z.string(), z.unknown()),
    (value, parse) => {
      if (!isRecord(value)) return parse.refuse(mismatch(value, "a map with metadata.name and spec"));
      return { name: parse(name(), valueIn(value, "metadata", "name"), "metadata", "name"), ...claimRequestOf(value) };
    },
  ),
);
