package io.ringsql.storage.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/**
 * The file of users: a line of {@code NAME:HASH} for each, blank lines, and comments after #. The
 * line of a user who lacks some rights goes on with {@code read=LIST write=LIST}. One comment holds
 * the key for {@linkplain UserEntries#hashOrDecoy decoys}.
 */
public final class UserFile {
  /** How long {@link Users} may go by its last look at the file. */
  static final long NOTICED_IN_NANOS = 1_000_000;

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_.@-]{1,128}");

  private static final String DECOY_KEY = "# A secret that hides which names exist: ";

  private UserFile() {}

  /** Adds a user with all rights, or changes the password and keeps the rights. */
  public static void put(Path file, String name, String password) throws IOException {
    put(
        file,
        name,
        password,
        Files.exists(file) ? rights(file).getOrDefault(name, Rights.ALL) : Rights.ALL);
  }

  /**
   * Adds or replaces a user, whose password has been through SASLprep. It creates the file if need
   * be.
   */
  public static void put(Path file, String name, String password, Rights rights)
      throws IOException {
    if (!NAME.matcher(name).matches()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "A user's name has 1 to 128 letters, digits, or any of _ . @ -");
    } else if (password.isEmpty()) {
      throw SqlState.INVALID_ARGUMENT.error("The password is empty");
    }
    save(file, name, ScramVerifier.of(password), rights);
  }

  /** Replaces a user's rights, and keeps the password. */
  public static void grant(Path file, String name, Rights rights) throws IOException {
    save(file, name, hashOf(file, name), rights);
  }

  /** Returns each user's rights, by name. */
  public static Map<String, Rights> rights(Path file) throws IOException {
    return new TreeMap<>(read(file).rights());
  }

  private static PasswordHash hashOf(Path file, String name) throws IOException {
    PasswordHash hash = read(file).hashes().get(name);
    if (hash == null) {
      throw SqlState.INVALID_ARGUMENT.error("%s has no user '%s'", file, name);
    }
    return hash;
  }

  private static void save(Path file, String name, PasswordHash hash, Rights rights)
      throws IOException {
    List<String> lines = Files.exists(file) ? linesOfOthers(file, name) : new ArrayList<>();
    lines.add(name + ":" + hash.format() + (rights.writesAll() ? "" : " " + rights.text()));
    if (lines.stream().noneMatch(line -> line.startsWith(DECOY_KEY))) {
      lines.add(0, DECOY_KEY + HexFormat.of().formatHex(Sha256.random(Sha256.BYTES)));
    }
    replace(file, lines);
  }

  public static void remove(Path file, String name) throws IOException {
    var unused = hashOf(file, name);
    replace(file, linesOfOthers(file, name));
  }

  static UserEntries read(Path file) throws IOException {
    Map<String, PasswordHash> users = new HashMap<>();
    Map<String, Rights> rights = new HashMap<>();
    List<String> lines = lines(file);
    for (int i = 0; i < lines.size(); i++) {
      String[] sides = lines.get(i).strip().split(":", 2);
      if (sides[0].startsWith("#") || (sides.length == 1 && sides[0].isEmpty())) {
        continue;
      }
      String[] entry = (sides.length == 2 ? sides[1] : "").split("\\s+", 2);
      Optional<PasswordHash> hash = PasswordHash.parse(entry[0]);
      // The line is not quoted, since someone may have typed a password into it.
      if (hash.isEmpty() || users.put(sides[0], hash.get()) != null) {
        throw SqlState.INVALID_PROPERTY.error(
            "Line %d of %s is not a new user with a salted hash. Add users with: ringsql user FILE NAME",
            i + 1, file);
      }
      Optional<Rights> listed =
          entry.length == 1 ? Optional.of(Rights.ALL) : Rights.parse(entry[1]);
      if (listed.isEmpty()) {
        throw SqlState.INVALID_PROPERTY.error(
            "Line %d of %s must end with the hash, or with read=LIST write=LIST", i + 1, file);
      }
      rights.put(sides[0], listed.get());
    }
    // In a file without the key, the hashes are the only secrets.
    String secret =
        lines.stream()
            .filter(line -> line.startsWith(DECOY_KEY))
            .findFirst()
            .orElse(String.join("", lines));
    return new UserEntries(users, rights, Bytes.copyOf(Sha256.digest(secret.getBytes(UTF_8))));
  }

  private static List<String> linesOfOthers(Path file, String name) throws IOException {
    // A mistyped path must not have a user appended to some other kind of file.
    read(file);
    List<String> lines = new ArrayList<>(lines(file));
    lines.removeIf(line -> line.strip().startsWith(name + ":"));
    return lines;
  }

  private static List<String> lines(Path file) throws IOException {
    return Files.readString(file).replaceFirst("^\uFEFF", "").lines().toList();
  }

  /**
   * A server may be reading the file, so it is replaced whole. Only its owner can read the new one.
   * It returns once no server can still go by the old one.
   */
  private static void replace(Path file, List<String> lines) throws IOException {
    Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    Path draft = Files.createTempFile(requireNonNull(target.getParent()), ".users", null);
    try {
      Files.write(draft, lines, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    long replacedAt = System.nanoTime();
    while (System.nanoTime() - replacedAt < NOTICED_IN_NANOS) {
      LockSupport.parkNanos(NOTICED_IN_NANOS);
    }
  }
}
