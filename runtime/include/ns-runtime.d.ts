declare module "ns:runtime" {
  /** Belongs to the process. A worker may read it, but not set it. */
  export interface WritableConfig {
    /** What passing a released wrapper does. The default is "report". */
    releasedObjectPolicy: "report" | "throw";
    /** Whether lost JavaScript properties are logged. On except in release builds. */
    wrapperLifetimeWarnings: boolean;
  }

  export interface Config extends WritableConfig {
    readonly wrapperLifetimeMode: "resurrecting" | "rooted" | "canary";
    readonly wrapperLifetimeScope: "extended" | "all";
  }

  /** Each number is cumulative, and counts for the calling runtime alone. */
  export interface WrapperLifetimeStats {
    /** Finalizers that put a protected wrapper back. */
    resurrections: number;
    /** Wrappers retired by a collection. */
    collected: number;
    /** Wrappers retired by `__releaseNativeCounterpart`. */
    releasedExplicitly: number;
    /** Uses of released wrappers, repeated ones too. */
    releasedAccesses: number;
    /** Wrappers collected with properties while native code owned their objects. */
    stateLostCandidates: number;
    /** Those of them whose objects were still alive a turn later. */
    stateLostConfirmed: number;
    /** Rooted wrappers made strong again. */
    promotions: number;
    /** Rooted wrappers made weak. */
    demotions: number;
    /** Releases handed over to the runtime's thread. */
    queuedReleases: number;
    /** Canary states made. */
    canaryStates: number;
    /** Canary states ended by their object's dealloc. */
    canaryNativeDeaths: number;
    /** Assignments, definitions and deletions copied to a canary state. */
    canaryInterceptedWrites: number;
  }

  /** @throws TypeError for an unknown key. */
  export function getConfig<Key extends keyof Config>(key: Key): Config[Key];

  /** @throws TypeError, changing nothing, for a bad key or value, or in a worker. */
  export function setConfig<Key extends keyof WritableConfig>(
    key: Key,
    value: WritableConfig[Key],
  ): void;

  /** Returns a fresh object. */
  export function getWrapperLifetimeStats(): WrapperLifetimeStats;
}
