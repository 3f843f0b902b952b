package io.ringsql.storage.security;

import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Checks passwords against a {@link UserFile}, and follows changes to it. Any thread may use it.
 */
public final class Users {
  /** The file as it was at {@code seenAt}, by {@link System#nanoTime}, or later. */
  private record Loaded(List<@Nullable Object> revision, UserEntries entries, long seenAt) {}

  private static final int NONCE_BYTES = 18;

  private final Path file;
  private final Map<PasswordHash, Bytes> verified = new ConcurrentHashMap<>();
  private final UnaryOperator<String> saslPrep;
  private volatile @Nullable Loaded loaded;

  /** Takes passwords as they come, which is right for those that SASLprep does not change. */
  public Users(Path file) {
    this(file, UnaryOperator.identity());
  }

  /** {@code saslPrep} does to a password what a SCRAM client does before it hashes it. */
  public Users(Path file, UnaryOperator<String> saslPrep) {
    this.file = file;
    this.saslPrep = saslPrep;
    if (load().hashes().isEmpty()) {
      throw SqlState.INVALID_PROPERTY.error(
          "%s lists no users. Add one with: ringsql user FILE NAME", file);
    }
  }

  /** Says quickly whether {@link #check} has passed these, and they still hold. */
  public boolean remembers(String name, String password) {
    PasswordHash hash = entries().hashes().get(name);
    return hash != null && hash.fingerprint(password).equals(verified.get(hash));
  }

  /** Fails unless the password is the user's. The first check of each is slow by design. */
  public void check(String name, String password) {
    if (!remembers(name, password) && !verify(name, password)) {
      throw refusal();
    }
  }

  /**
   * Starts a sign-in by SCRAM. Returns null for a user who has no verifier, and so must send the
   * password itself, for {@link #check}. A name that is no user's gets the same answers.
   *
   * @param shown the certificate that this server showed the client, or null without TLS
   */
  public @Nullable ScramExchange scram(String name, @Nullable X509Certificate shown) {
    if (!(entries().hashOrDecoy(name) instanceof ScramVerifier verifier)) {
      return null;
    }
    String nonce = Base64.getEncoder().encodeToString(Sha256.random(NONCE_BYTES));
    return new ScramExchange(
        verifier, shown, nonce, () -> verifier.equals(entries().hashes().get(name)));
  }

  /**
   * Follows the rights of a user who has just signed in. A call fails once the user is removed or
   * has another password. It sees every change that {@link UserFile} has finished making.
   */
  public Supplier<Rights> rightsOf(String name) {
    PasswordHash signedIn = entries().hashes().get(name);
    return () -> {
      UserEntries now = recentEntries();
      if (signedIn == null || !signedIn.equals(now.hashes().get(name))) {
        throw SqlState.INVALID_CREDENTIALS.error("The user was removed, or has a new password");
      }
      return requireNonNull(now.rights().get(name));
    };
  }

  /** Refuses a user who lacks any right, for a node, which cannot hold its clients to a list. */
  public void checkHasAllRights(String name) {
    if (!rightsOf(name).get().writesAll()) {
      throw SqlState.NOT_PERMITTED.error(
          "User %s has a list of rights, which only a server enforces. A node takes only users with all rights",
          name);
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
    PasswordHash hash = entries().hashOrDecoy(name);
    if (!hash.matches(password, saslPrep)) {
      return false;
    }
    verified.put(hash, hash.fingerprint(password));
    return true;
  }

  /** Looking at the file takes a system call, which is too much for each point read. */
  private UserEntries recentEntries() {
    Loaded last = requireNonNull(loaded);
    return System.nanoTime() - last.seenAt() < UserFile.NOTICED_IN_NANOS
        ? last.entries()
        : entries();
  }

  /** Whoever asks has not signed in, so only the error's cause says what is wrong with the file. */
  private UserEntries entries() {
    try {
      return load();
    } catch (RingSqlException e) {
      throw SqlState.IO_ERROR.error(e, "Nobody can sign in until the file of users is mended");
    }
  }

  private UserEntries load() {
    try {
      long seenAt = System.nanoTime();
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      List<@Nullable Object> revision =
          Arrays.<@Nullable Object>asList(now.fileKey(), now.lastModifiedTime(), now.size());
      Loaded last = loaded;
      UserEntries entries =
          last != null && last.revision().equals(revision) ? last.entries() : UserFile.read(file);
      loaded = new Loaded(revision, entries, seenAt);
      return entries;
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read the users: %s", e);
    }
  }
}
