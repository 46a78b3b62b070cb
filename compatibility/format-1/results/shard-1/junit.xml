<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bridgefuzz" tests="2" failures="1" errors="0">
  <testsuite name="bridgefuzz fuzz" timestamp="2026-12-27T06:39:12Z" tests="2" failures="1" errors="0" skipped="0">
    <properties>
      <property name="environment" value="Linux x86_64, commit a9673d6e4754, clang 22.1.0, V8 14.6.202.34-node.34"/>
    </properties>
    <testcase classname="findings.dealloc-thread" name="62261934">
      <failure type="dealloc-thread" message="a was released on bg1, but first reached JS on main">dealloc-thread: a was released on bg1, but first reached JS on main
rooted/extended, V8 14.6, asan; reproduced 10 of 10; ID 62261934

  main  new a plain    a: count 1, wrapped
  main  drop a         a: count 1, wrapped, not held
  bg1   gc             a: deallocated on bg1   &lt;- expected: queued for main

./bridgefuzz replay s/results/shard-1/findings/62261934/shrunk.case --fault off-thread-release
</failure>
      <system-err></system-err>
    </testcase>
    <testcase classname="fuzz core" name="rooted/extended, V8 14.6, asan" time="0.31">
      <system-out>executions: 12</system-out>
    </testcase>
  </testsuite>
</testsuites>
