package io.ringsql.adapter.type.runtime;

import org.jspecify.annotations.Nullable;

/** A session's settings, as CURRENT_SETTING and SET_CONFIG see them. */
public interface SettingValues {
  /**
   * Returns a value as SHOW gives it. If there is no such setting, fails unless it is {@code
   * optional}.
   */
  @Nullable String get(String name, boolean optional);

  /** Sets a value, or resets it if that is null. A {@code local} one ends with the transaction. */
  void set(String name, @Nullable String value, boolean local);
}
