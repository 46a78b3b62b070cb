"use strict";

describe("PhotoView", () => {
  it("tells its delegate, and then completes on the main thread", (done) => {
    const view = PhotoView.new();
    const album = PhotoAlbum.new();
    view.delegate = album;
    view.loadPhotoCompletion("sunset", (loaded) => {
      expect(loaded).toBe(view);
      expect(album.loadedCount).toBe(1);
      expect(NSThread.isMainThread).toBe(true);
      done();
    });
  });
});

describe("ViewCache", () => {
  it("owns a view that it is given", () => {
    const view = PhotoView.new();
    const cache = ViewCache.new();
    cache.setViewForKey(view, "cover");
    expect(view.retainCount()).toBe(2);
  });
});
