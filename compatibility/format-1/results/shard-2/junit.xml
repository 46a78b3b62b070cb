<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bridgefuzz" tests="2" failures="1" errors="0">
  <testsuite name="bridgefuzz fuzz" timestamp="2026-12-27T09:43:35Z" tests="2" failures="1" errors="0" skipped="0">
    <properties>
      <property name="environment" value="Linux x86_64, commit a9673d6e4754, clang 22.1.0, V8 14.6.202.34-node.34"/>
    </properties>
    <testcase classname="findings.retain-count" name="5bd91f28">
      <failure type="retain-count" message="a has count 2, but 0 native and 1 bridge references">retain-count: a has count 2, but 0 native and 1 bridge references
rooted/extended, V8 14.6, asan; reproduced 10 of 10; ID 5bd91f28

  main  new a plain    a: count 2, wrapped   &lt;- expected: count 1

./bridgefuzz replay s/alt/ctor-extra-retain/results/shard-2/findings/5bd91f28/shrunk.case --fault ctor-extra-retain
</failure>
      <system-err></system-err>
    </testcase>
    <testcase classname="fuzz core" name="rooted/extended, V8 14.6, asan" time="0.82">
      <system-out>executions: 12</system-out>
    </testcase>
  </testsuite>
</testsuites>
