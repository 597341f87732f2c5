// jest's --filter. Up to version 29 it looks for objects in the list, and later for paths.
"use strict";

const { selection } = require("./report.cjs");

module.exports = async (files) => {
  const wanted = files.filter((file) => selection().wantsFile(file));
  return { filtered: wanted.flatMap((test) => [test, { test }]) };
};
