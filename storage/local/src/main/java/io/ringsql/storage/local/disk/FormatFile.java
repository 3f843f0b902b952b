package io.ringsql.storage.local.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.files.DamagedFileException;
import io.ringsql.storage.local.files.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The file that tells a data folder's format and kind.
 *
 * @param recorded whether the folder must have a sync record, which an older version did not keep
 */
public record FormatFile(int format, FolderKind kind, boolean recorded) {
  public static final String NAME = "ringsql.format";
  private static final int FORMAT = 4;

  /** Reads a folder's format file, and refuses a newer format. */
  public static FormatFile read(Path folder) throws IOException {
    if (!Files.exists(folder.resolve(NAME))) {
      throw new DamagedFileException(NAME + " is missing");
    }
    Map<String, String> fields = new HashMap<>();
    for (String line : Files.readAllLines(folder.resolve(NAME), ISO_8859_1)) {
      String[] parts = line.split("=", 2);
      fields.put(parts[0], parts[parts.length - 1]);
    }
    String format = fields.getOrDefault("format", "");
    if (format.matches("\\d{1,9}") && Integer.parseInt(format) > FORMAT) {
      throw SqlState.CANNOT_CONNECT.error(
          "Data folder %s has format %s, from a newer RingSQL. This version reads format %d",
          folder, format, FORMAT);
    }
    for (FolderKind kind : FolderKind.values()) {
      if (format.matches("[1-9]") && kind.name().equals(fields.get("kind"))) {
        return new FormatFile(Integer.parseInt(format), kind, fields.containsKey("recorded"));
      }
    }
    throw new DamagedFileException(NAME + " names no format and kind");
  }

  /**
   * Says whether the file can stay as it is. The rows of an older format are valid in this one, so
   * only the file changes.
   */
  boolean isCurrent() {
    return format == FORMAT && recorded;
  }

  /** Writes the format file of a folder that has its database and its sync record. */
  static void write(Path folder, FolderKind kind) throws IOException {
    String text = "format=" + FORMAT + "\nkind=" + kind.name() + "\nrecorded=true\n";
    Folders.replace(folder.resolve(NAME), text.getBytes(ISO_8859_1));
  }
}
