"use strict";

/**
 * @param {any} shelf
 * @param {any} book
 */
exports.shelve = (shelf, book) => {
  const before = shelf.bookCount;
  shelf.add(book);
  if (shelf.bookCount !== before + 1) throw new Error("the book is not on the shelf");
};
