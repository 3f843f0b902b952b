package io.ringsql.storage.security;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Checks passwords against a {@link UserFile}, and follows changes to it. Any thread may use it.
 */
public final class Users {
  private record Loaded(List<@Nullable Object> revision, Map<String, PasswordHash> hashes) {}

  private final Path file;
  private final Map<PasswordHash, Bytes> verified = new ConcurrentHashMap<>();
  private volatile Loaded loaded = new Loaded(List.of(), Map.of());

  public Users(Path file) {
    this.file = file;
    if (load().isEmpty()) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s lists no users. Add one with: ringsql user FILE NAME", file);
    }
  }

  /** Says quickly whether {@link #check} has passed these, and they still hold. */
  public boolean remembers(String name, String password) {
    PasswordHash hash = hashes().get(name);
    return hash != null && hash.fingerprint(password).equals(verified.get(hash));
  }

  /** Fails unless the password is the user's. The first check of each is slow by design. */
  public void check(String name, String password) {
    if (!remembers(name, password) && !verify(name, password)) {
      throw refusal();
    }
  }

  public static RingSqlException refusal() {
    return SqlState.INVALID_CREDENTIALS.error("The user or the password is wrong or missing");
  }

  /**
   * One at a time, so that a flood of guesses takes one core and leaves signed-in users the rest.
   */
  private synchronized boolean verify(String name, String password) {
    if (remembers(name, password)) {
      return true;
    }
    PasswordHash hash = hashes().getOrDefault(name, PasswordHash.OF_NOBODY);
    if (!hash.matches(password)) {
      return false;
    }
    verified.put(hash, hash.fingerprint(password));
    return true;
  }

  /** Whoever asks has not signed in, so only the error's cause says what is wrong with the file. */
  private Map<String, PasswordHash> hashes() {
    try {
      return load();
    } catch (RingSqlException e) {
      throw SqlState.IO_ERROR.error(e, "Nobody can sign in until the file of users is mended");
    }
  }

  private Map<String, PasswordHash> load() {
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      List<@Nullable Object> revision =
          Arrays.<@Nullable Object>asList(now.fileKey(), now.lastModifiedTime(), now.size());
      Loaded current = loaded;
      if (!current.revision().equals(revision)) {
        current = new Loaded(revision, UserFile.read(file));
        loaded = current;
      }
      return current.hashes();
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read the users: %s", e);
    }
  }
}
