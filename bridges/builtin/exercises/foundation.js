// What apps use of Foundation.
"use strict";

const { property, refused, same } = require("./support/checks.js");

let Reader;

/**
 * @param {unknown} parser
 * @param {string} text
 */
function parserFoundCharacters(parser, text) {
  this.seen += text;
}

/** @param {number} n */
exports.run = (n) => {
  same(NSComparisonResult[NSComparisonResult.OrderedAscending], "OrderedAscending");
  same(NSOrderedDescending, 1);
  same(NSScanner.scannerWithString(`${n}`).scanStringIntoString(`${n}`, null), true);
  same(
    NSArray.arrayWithArray([n, "s"]).indexOfObjectPassingTest((element) => element === "s"),
    1,
  );
  const numbers = new interop.Reference(interop.types.int32, interop.alloc(8));
  numbers[1] = n;
  same(numbers[1], n);
  refused(() => numbers[2], /no element/);
  refused(() => (interop.alloc(4)[0] = n), /no type/);

  Reader ??= NSObject.extend({ parserFoundCharacters }, { protocols: [NSXMLParserDelegate] });
  const reader = Object.assign(Reader.new(), { seen: "" });
  const parser = NSXMLParser.alloc().initWithData(Uint8Array.from(`<a>${n}</a>`, (letter) => letter.charCodeAt(0)));
  parser.setDelegate(reader);
  same(parser.parse(), true);
  same(property(parser, "delegate"), reader);
  same(reader.seen, `${n}`);
  parser.setDelegate(null);
};
