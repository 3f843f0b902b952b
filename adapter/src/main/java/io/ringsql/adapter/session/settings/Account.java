package io.ringsql.adapter.session.settings;

import io.ringsql.storage.security.Rights;
import java.util.function.Supplier;

/**
 * The rights of a session's user.
 *
 * @param rights as they were when the latest statement began
 * @param source gives them as they are now, and fails if the user may no longer sign in
 */
public record Account(Rights rights, Supplier<Rights> source) {
  /** That of a direct connection, or of a server without users. */
  public static final Account UNLIMITED = new Account(Rights.ALL, () -> Rights.ALL);
}
