// Each function here is an operation of a case. What it throws is a finding.
"use strict";

/**
 * @param {any} view
 * @param {any} album
 */
exports.showInAlbum = (view, album) => {
  const before = album.loadedCount;
  view.delegate = album;
  view.layout();
  if (album.loadedCount !== before + 1) throw new Error("the album was not told of its view");
};
