export type ManifestFile = never;
