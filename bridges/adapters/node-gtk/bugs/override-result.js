// An override's result at +1 is returned without a reference, so its caller drops the wrapper's.
const { assert, gi, Tiny } = require("./setup.js");

const gift = new Tiny.Thing();
class Giver extends Tiny.Thing {}
Giver.prototype.gift = Giver.prototype.virtual_gift = () => gift;
gi.registerClass(Giver);
const giver = new Giver();
giver.borrowGift();
assert.equal(Tiny.alive(), 2);
