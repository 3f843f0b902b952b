package io.ringsql.server.http;

import io.ringsql.storage.security.Users;
import org.jspecify.annotations.Nullable;

/** Finds out who sent a request. Without users, everyone is the same nobody. */
public record SignIn(@Nullable Users users) {
  /** Refuses, without the slow check, all but a user who has signed in before. */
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
