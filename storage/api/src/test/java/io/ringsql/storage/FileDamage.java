package io.ringsql.storage;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * One way to damage one file of a data folder.
 *
 * @param file relative to the folder
 * @param offset of the byte to change, or the length to cut to
 * @param mask the bits of that byte to flip
 */
public record FileDamage(Path file, Harm harm, long offset, int mask) {
  public enum Harm {
    CHANGED_BYTE,
    CUT,
    MISSING
  }

  /** Draws a kind of file, then a file of that kind, so that rare kinds get their share. */
  public static FileDamage draw(Path folder, Random random) throws IOException {
    Map<String, List<Path>> byKind = new TreeMap<>();
    for (Path file : files(folder)) {
      byKind.computeIfAbsent(kindOf(file), kind -> new ArrayList<>()).add(file);
    }
    return draw(folder, pick(pick(List.copyOf(byKind.values()), random), random), random);
  }

  /** Draws a way to damage one file. */
  public static FileDamage draw(Path folder, Path file, Random random) throws IOException {
    long used = usedLength(folder.resolve(file));
    Harm harm = used == 0 ? Harm.MISSING : pick(List.of(Harm.values()), random);
    return new FileDamage(file, harm, (long) (random.nextDouble() * used), 1 + random.nextInt(255));
  }

  /** Returns a file's name without its numbers, such as {@code #.sst}. */
  public static String kindOf(Path file) {
    return file.getFileName().toString().replaceAll("\\d+", "#");
  }

  /** Returns every file under a folder, relative to it and in order. */
  public static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).map(folder::relativize).sorted().toList();
    }
  }

  /** Returns each file's length and checksum, to show that a folder was left as it was found. */
  public static Map<Path, String> fingerprint(Path folder) throws IOException {
    Map<Path, String> prints = new TreeMap<>();
    for (Path file : files(folder)) {
      byte[] bytes = Files.readAllBytes(folder.resolve(file));
      CRC32C checksum = new CRC32C();
      checksum.update(bytes);
      prints.put(file, bytes.length + " bytes, CRC " + checksum.getValue());
    }
    return prints;
  }

  /** Copies a folder to a new one. The copy of an idle store's is what a kill would leave. */
  public static Path copy(Path folder, Path copy) throws IOException {
    for (Path file : files(folder)) {
      Files.createDirectories(copy.resolve(file).getParent());
      Files.copy(folder.resolve(file), copy.resolve(file));
    }
    return copy;
  }

  public void applyTo(Path folder) throws IOException {
    if (harm == Harm.MISSING) {
      Files.delete(folder.resolve(file));
      return;
    }
    try (RandomAccessFile bytes = new RandomAccessFile(folder.resolve(file).toFile(), "rw")) {
      if (harm == Harm.CUT) {
        bytes.setLength(offset);
      } else {
        bytes.seek(offset);
        int changed = bytes.read() ^ mask;
        bytes.seek(offset);
        bytes.write(changed);
      }
    }
  }

  /** Leaves out the zeros that end a preallocated file, where damage would mostly go unread. */
  private static long usedLength(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = bytes.length;
    while (length > 0 && bytes[length - 1] == 0) {
      length--;
    }
    return length;
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
