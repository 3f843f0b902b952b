package io.ringsql.server.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** The shell's history, which only its owner can read and which leaves out passwords. */
final class PrivateHistory extends DefaultHistory {
  /** {@code !connect} and {@code !open}, which may be cut short, take a password as a bare word. */
  private static final Pattern SECRET = Pattern.compile("(?i)password|^\\s*!\\s*(?:con|op)");

  /** Creates {@code file} if it is missing, and closes it to other users. */
  static void prepare(Path file) throws IOException {
    if (Files.notExists(file)) {
      Files.createFile(file);
    }
    PosixFileAttributeView view = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    if (view != null && Files.isRegularFile(file)) {
      view.setPermissions(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Override
  public void add(Instant time, String line) {
    if (!SECRET.matcher(line).find()) {
      super.add(time, line);
    }
  }
}
