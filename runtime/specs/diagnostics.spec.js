const runtime = require("ns:runtime");
const { abandoned, mode, settle, turn, watchStats, withRuntime } = require("./support/helpers.js");

describe("ns:runtime", () => {
  it("is frozen, with three exports", () => {
    expect(Object.isFrozen(runtime)).toBe(true);
    expect(Object.keys(runtime).sort()).toEqual([
      "getConfig",
      "getWrapperLifetimeStats",
      "setConfig",
    ]);
  });

  it("has defaults", () => {
    expect(runtime.getConfig("releasedObjectPolicy")).toBe("report");
    expect(runtime.getConfig("wrapperLifetimeWarnings")).toBe(TNSIsConfigurationDebug());
    expect(runtime.getConfig("wrapperLifetimeMode")).toMatch(/^(resurrecting|rooted|canary)$/);
    expect(runtime.getConfig("wrapperLifetimeScope")).toMatch(/^(extended|all)$/);
  });

  const readOnly = (key) => `'${key}' is read-only; set "wrapperLifetime" in the app config`;
  for (const [key, value, message] of [
    ["releasedObjectPolicy", "ignore", "'releasedObjectPolicy' must be 'report' or 'throw'"],
    ["wrapperLifetimeWarnings", 1, "'wrapperLifetimeWarnings' must be a boolean"],
    ["wrapperLifetimeMode", "canary", readOnly("wrapperLifetimeMode")],
    ["wrapperLifetimeScope", "all", readOnly("wrapperLifetimeScope")],
  ]) {
    it(`refuses ${value} for ${key}, and changes nothing`, () => {
      const before = runtime.getConfig(key);
      expect(() => runtime.setConfig(key, value)).toThrowError(TypeError, message);
      expect(runtime.getConfig(key)).toBe(before);
    });
  }

  it("refuses unknown keys and malformed calls", () => {
    const unknown = "Unknown runtime config key: 'nope'";
    const setUsage = "setConfig expects (key: string, value)";
    expect(() => runtime.getConfig("nope")).toThrowError(TypeError, unknown);
    expect(() => runtime.setConfig("nope", 1)).toThrowError(TypeError, unknown);
    expect(() => runtime.setConfig("releasedObjectPolicy")).toThrowError(TypeError, setUsage);
    expect(() => runtime.setConfig(1, 1)).toThrowError(TypeError, setUsage);
    expect(() => runtime.getConfig()).toThrowError(TypeError, "getConfig expects (key: string)");
  });
});

describe("The lifetime stats", () => {
  const COUNTERS = `resurrections collected releasedExplicitly releasedAccesses stateLostCandidates
      stateLostConfirmed promotions demotions queuedReleases canaryStates canaryNativeDeaths
      canaryInterceptedWrites`.split(/\s+/);

  it("are a fresh object of exactly these numbers", () => {
    const stats = runtime.getWrapperLifetimeStats();
    expect(stats).toEqual(Object.fromEntries(COUNTERS.map((name) => [name, jasmine.any(Number)])));
    expect(runtime.getWrapperLifetimeStats()).not.toBe(stats);
  });

  it("count collected wrappers", async () => {
    await settle();
    const moved = watchStats();
    for (let i = 0; i < 5; i++) abandoned(BFTracked);
    gc();
    expect([moved().collected, moved().releasedExplicitly]).toEqual([5, 0]);
  });

  it("belong to one runtime", async () => {
    const moved = watchStats();
    const count = await withRuntime((other) =>
      other.evaluate(`__releaseNativeCounterpart(NSObject.new());
          require("ns:runtime").getWrapperLifetimeStats().releasedExplicitly`),
    );
    expect([count, moved().releasedExplicitly]).toEqual(["1", 0]);
  });
});

describe("State-lost warnings", () => {
  const original = runtime.getConfig("wrapperLifetimeWarnings");
  afterEach(() => runtime.setConfig("wrapperLifetimeWarnings", original));

  // Collects two wrappers in a runtime of their own, and gives what it counted and logged.
  function lose({ warnings = true, write = "object.note = 1", survives = true, Class = "TNSApi" }) {
    return withRuntime(async (other) => {
      other.evaluate(`
          var runtime = require("ns:runtime"), owner = NSMutableArray.new();
          runtime.setConfig("wrapperLifetimeWarnings", ${warnings});
          [1, 2].forEach(() => {
            const object = ${Class}.new();
            ${write};
            owner.addObject(object);
          });
          gc();
          if (${!survives}) owner.removeAllObjects();`);
      await turn();
      await turn();
      const stats = JSON.parse(other.evaluate("JSON.stringify(runtime.getWrapperLifetimeStats())"));
      const lines = other.output.split("\n").filter((line) => line.includes(Class));
      return [stats.stateLostCandidates, stats.stateLostConfirmed, lines.length];
    });
  }

  if (mode !== "resurrecting") {
    it("belong to resurrecting mode alone", async () => {
      expect(await lose({})).toEqual([0, 0, 0]);
    });
    return;
  }

  it("confirm survivors, and log once per class", async () => {
    expect(await lose({ Class: "TNSObjCTypes" })).toEqual([2, 2, 1]);
  });

  it("do not confirm an object that dies within the turn", async () => {
    expect(await lose({ survives: false })).toEqual([2, 0, 0]);
  });

  it("pass over a wrapper without properties", async () => {
    expect(await lose({ write: "" })).toEqual([0, 0, 0]);
  });

  it("pass over an object that nothing else retained", async () => {
    expect(await lose({ write: "object.note = 1; return" })).toEqual([0, 0, 0]);
  });

  it("pass over an immortal object", async () => {
    const write = "BFValues.immortal().note = 1";
    expect(await lose({ write })).toEqual([0, 0, 0]);
  });

  it("can be switched off", async () => {
    expect(await lose({ warnings: false })).toEqual([0, 0, 0]);
  });
});
