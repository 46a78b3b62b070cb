const { settle } = require("./support/helpers.js");

describe("An extended class that counts its own references", () => {
  for (const selector of ["willDie", "dealloc"]) {
    it(`is not retained by an override of ${selector} while it dies`, async () => {
      const lent = [];
      const Dying = BFSelfCounted.extend({
        [selector]() {
          lent.push(this);
        },
      });
      for (const Class of [Dying, Dying.extend({})]) __releaseNativeCounterpart(Class.new());
      await settle();
      expect([lent.length, BFSelfCounted.callsAfterDeath()]).toEqual([2, 0]);
      for (const wrapper of lent) expect(() => wrapper.hash).toThrowError(ReferenceError, /deallocated/);
    });
  }
});

describe("An extended class whose -retain retains other objects", () => {
  it("does so without a deadlock, however near they lie", () => {
    const Accompanied = BFAccompanied.extend({});
    const companions = NSMutableArray.new();
    const leader = Accompanied.new();
    for (let i = 0; i < 500; i++) companions.addObject(Accompanied.new());
    const last = companions.lastObject;
    leader.accompany(companions);
    leader.retain();
    const whileRetained = last.retainCount();
    leader.release();
    leader.accompany(null);
    expect([whileRetained, last.retainCount()]).toEqual([3, 2]);
  });
});
