/** Kinds that change scaling and are not simulated, each with what it does. */
export const UNSIMULATED_KINDS = new Map([
  ["Provisioner", "lets a Karpenter older than 0.32 add and remove nodes"],
  ["VerticalPodAutoscaler", "changes pods' requests"],
]);

/** Kinds that are not simulated either, but matter only sometimes. */
export const DOUBTFUL_KINDS = new Map([
  ["Kustomization", 'its changes are not applied. Pipe `kustomize build` into a manifests entry of "-" instead.'],
]);
