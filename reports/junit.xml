<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="bridgefuzz" tests="{{ totals.tests }}" failures="{{ totals.failures }}" errors="{{ totals.errors }}">
  <testsuite name="bridgefuzz {{ command }}" timestamp="{{ started }}" tests="{{ totals.tests }}" failures="{{ totals.failures }}" errors="{{ totals.errors }}" skipped="{{ totals.skipped }}">
    <properties>
      <property name="environment" value="{{ environment }}"/>
      {% if project != "" %}
      <property name="project" value="{{ project }}"/>
      {% endif %}
      {% for off in checks_off %}
      <property name="check off" value="{{ off }}"/>
      {% endfor %}
    </properties>
    {% for finding in findings %}
    <testcase classname="findings.{{ finding.check }}" name="{{ finding.id }}">
      {% if finding.known %}
      <skipped message="known: {{ finding.reason }}"/>
      {% else %}
      <failure type="{{ finding.check }}" message="{{ finding.title }}">{{ finding.description }}{{ home }}</failure>
      {% endif %}
      <system-err>{{ finding.log }}</system-err>
    </testcase>
    {% endfor %}
    {% for error in errors %}
    <testcase classname="harness" name="error {{ loop.index1 }}">
      <error message="{{ error }}"/>
    </testcase>
    {% endfor %}
    {% for run in runs %}
    <testcase classname="{{ run.suite }}" name="{{ run.cell }}" time="{{ run.seconds }}">
      {% if not run.ran %}
      <skipped message="did not run"/>
      {% endif %}
      <system-out>executions: {{ run.executions }}</system-out>
    </testcase>
    {% endfor %}
  </testsuite>
</testsuites>
