package io.ringsql.adapter.session.settings;

/** What the guard does with a query that would read a whole table, strictest first. */
public enum ScanPolicy {
  REJECT,
  WARN,
  ALLOW
}
