package io.ringsql.server.http;

import io.ringsql.storage.security.Users;
import org.jspecify.annotations.Nullable;

/** Finds out which user sent a request. If the server has no users, every request is anonymous. */
public record RequestAuthenticator(@Nullable Users users) {
  /** Refuses a request unless its user has signed in before. This skips the slow password hash. */
  public void screen(RequestHead request) {
    RequestHead.Credentials given = request.credentials();
    if (users != null && (given == null || !users.remembers(given.user, given.password))) {
      throw Users.refusal();
    }
  }

  public @Nullable String userOf(RequestHead request) {
    if (users == null) {
      return null;
    }
    RequestHead.Credentials given = request.credentials();
    if (given == null) {
      throw Users.refusal();
    }
    users.check(given.user, given.password);
    return given.user;
  }
}
