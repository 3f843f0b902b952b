package io.ringsql.storage.local.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of RocksDB's files that hold data. They take their numbers from one counter. */
public enum RocksFiles {
  LOG("(\\d{1,18})\\.log"),
  TABLE("(\\d{1,18})\\.sst"),
  BLOB("(\\d{1,18})\\.blob"),
  MANIFEST("MANIFEST-(\\d{1,18})");

  /** Where they are in a data folder. */
  public static final String FOLDER = "rocksdb";

  /** The file that names the manifest. */
  public static final String CURRENT = "CURRENT";

  private final Pattern pattern;

  RocksFiles(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  /** Returns the manifest that a data folder's {@link #CURRENT} names. */
  public static Path currentManifest(Path folder) throws IOException {
    Path current = folder.resolve(FOLDER).resolve(CURRENT);
    if (!Files.exists(current)) {
      throw new DamagedFileException(FOLDER + "/" + CURRENT + " is missing");
    }
    String name = Files.readString(current, ISO_8859_1).strip();
    if (!MANIFEST.matches(name)) {
      throw new DamagedFileException(FOLDER + "/" + CURRENT + " names no manifest");
    } else if (!Files.exists(current.resolveSibling(name))) {
      throw new DamagedFileException(FOLDER + "/" + name + " is missing");
    }
    return current.resolveSibling(name);
  }

  public boolean matches(String name) {
    return pattern.matcher(name).matches();
  }

  /** Returns the number of a file of this kind. */
  public long numberOf(Path file) {
    Matcher name = pattern.matcher(file.getFileName().toString());
    if (!name.matches()) {
      throw new IllegalArgumentException(file + " is no " + this);
    }
    return Long.parseLong(name.group(1));
  }

  /** Returns a data folder's files of this kind, by number. */
  public NavigableMap<Long, Path> in(Path folder) throws IOException {
    NavigableMap<Long, Path> found = new TreeMap<>();
    for (String name : Folders.names(folder.resolve(FOLDER))) {
      if (matches(name)) {
        Path file = folder.resolve(FOLDER).resolve(name);
        found.put(numberOf(file), file);
      }
    }
    return found;
  }
}
