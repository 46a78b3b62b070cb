"use strict";

describe("Shelf", () => {
  it("counts its books through an accessor", () => {
    const shelf = Shelf.new();
    shelf.add(Book.new());
    expect(shelf.bookCount).toBe(1);
  });

  it("calls a block", () => {
    let calls = 0;
    Shelf.new().visit(() => calls++);
    expect(calls).toBe(1);
  });

  it("has the constant that the flags gave it", () => {
    expect(ShelfCapacity).toBe(12);
  });

  it("passes a struct to a function", () => {
    expect(ShelfArea(new ShelfSize({ width: 3, height: 4 }))).toBe(12);
  });
});
