package io.ringsql.storage.node.consensus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ratis.io.MD5Hash;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServerConfigKeys.Log.CorruptionPolicy;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.util.AtomicFileOutputStream;
import org.apache.ratis.util.MD5FileUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks and repairs Ratis's files before a voter starts.
 *
 * <p>Ratis cannot tell a damaged log from one whose last entry was torn by a power cut: it either
 * refuses both, or truncates both. It also treats missing files as a new voter. So the files are
 * first compared with the {@link RaftCheckpoint}. If they hold all that was committed, Ratis can
 * safely be told to truncate a torn end.
 */
final class RaftFolder {
  private static final Logger LOG = LoggerFactory.getLogger(RaftFolder.class);
  private static final String TERM_FILE = "raft-meta";
  private static final String GROUP_FILE = "raft-meta.conf";
  private static final long TERM_MARGIN = 1_000_000;
  private static final Pattern SEGMENT =
      Pattern.compile("log_(?:inprogress_\\d+|\\d+-(\\d{1,18}))");
  private static final Pattern SNAPSHOT = Pattern.compile("snapshot\\.\\d+_(\\d{1,18})");

  private final Path current;
  private final Path snapshots;

  /** Takes the folder of one Raft group. */
  RaftFolder(Path group) {
    this.current = group.resolve("current");
    this.snapshots = group.resolve("sm");
  }

  /**
   * Fails, with no change, unless the log holds all that was committed. Otherwise it removes what
   * would mislead Ratis, and returns the last index.
   */
  long checkLog(RaftCheckpoint.State committed) throws IOException {
    Optional<Path> snapshot = lastSnapshot();
    if (snapshot.isPresent()) {
      checkDigest(snapshot.get().toFile());
    }
    long covered = snapshot.map(RaftFolder::indexOf).orElse(-1L);
    List<LogSegmentPath> segments = segments();
    long logged = -1;
    for (LogSegmentPath segment : segments) {
      logged = Math.max(logged, lastIn(segment, Math.max(covered, logged)));
    }
    long last = Math.max(covered, logged);
    if (last < committed.index()) {
      throw new IOException(
          "the log ends at entry " + last + ", but entry " + committed.index() + " was committed");
    }
    if (logged < covered && !segments.isEmpty()) {
      // The snapshot holds all of this log, and Ratis would never append across the gap after it.

      for (LogSegmentPath segment : segments) {
        Files.delete(segment.getPath());
      }
    }
    if (snapshot.isPresent()) {
      keepOnly(snapshot.get());
    }
    return last;
  }

  private static void checkDigest(File snapshot) throws IOException {
    MD5Hash digest = MD5FileUtil.readStoredMd5ForFile(snapshot);
    if (digest != null && !digest.equals(MD5FileUtil.computeMd5ForFile(snapshot))) {
      throw new IOException(snapshot.getName() + " is damaged");
    }
  }

  /**
   * Removes the snapshots that the last one replaces. Ratis would take an earlier one if the last
   * has no digest, and none if any digest cannot be read, and then wait for ever for the log
   * before.
   */
  private void keepOnly(Path last) throws IOException {
    for (Path file : list(snapshots)) {
      if (indexOf(file) >= 0 && !file.equals(last)) {
        Files.delete(file);
        Files.deleteIfExists(MD5FileUtil.getDigestFileForFile(file.toFile()).toPath());
      }
    }
  }

  /**
   * Writes the term and the voters again if their files have lost them. Neither has a checksum, and
   * Ratis leaves each empty if its disk fails as it replaces it.
   *
   * <p>A voter that has lost its term does not know where it has voted. So it moves to a term that
   * no election has reached, which is always safe. Elections are far rarer than milliseconds.
   */
  void restoreMetadata(RaftCheckpoint.State committed, long lastIndex) throws IOException {
    if (Files.isDirectory(current) && term() < committed.term()) {
      long unused = Math.max(committed.term() + TERM_MARGIN, System.currentTimeMillis());
      LOG.warn(
          "{} has lost Raft's term, so Raft goes on from term {}",
          current.resolve(TERM_FILE),
          unused);
      write(current.resolve(TERM_FILE), ("term=" + unused + "\nvotedFor=\n").getBytes(UTF_8));
    }
    LogEntryProto known = committed.group();
    Predicate<LogEntryProto> intact =
        found -> committed.predates(found) ? found.getIndex() <= lastIndex : found.equals(known);
    if (known.hasConfigurationEntry() && group().filter(intact).isEmpty()) {
      LOG.warn(
          "{} has lost the list of voters, which is written again", current.resolve(GROUP_FILE));
      write(current.resolve(GROUP_FILE), known.toByteArray());
    }
  }

  /** Replaces a file with all of these bytes, or leaves it as it was. */
  static void write(Path file, byte[] bytes) throws IOException {
    AtomicFileOutputStream out = new AtomicFileOutputStream(file.toFile());
    try {
      out.write(bytes);
    } catch (IOException e) {
      // Closing would put the part that was written in the file's place.
      out.abort();
      throw e;
    }
    out.close();
  }

  /** Returns the entry that last changed the voters, if Ratis has stored one that can be read. */
  Optional<LogEntryProto> group() {
    try {
      return Optional.of(LogEntryProto.parseFrom(Files.readAllBytes(current.resolve(GROUP_FILE))))
          .filter(LogEntryProto::hasConfigurationEntry);
    } catch (IOException missingOrDamaged) {
      return Optional.empty();
    }
  }

  /** Returns the last index that can be read, and fails if there is a gap after {@code before}. */
  private static long lastIn(LogSegmentPath segment, long before) throws IOException {
    LongSummaryStatistics indexes = new LongSummaryStatistics();
    LogSegment.readSegmentFile(
        segment.getPath().toFile(),
        segment.getStartEnd(),
        RaftSettings.MAX_ENTRY,
        CorruptionPolicy.WARN_AND_RETURN,
        null,
        entry -> indexes.accept(entry.getIndex()));
    String name = segment.getPath().getFileName().toString();
    Matcher closed = SEGMENT.matcher(name);
    if (closed.matches()
        && closed.group(1) != null
        && Long.parseLong(closed.group(1)) != indexes.getMax()) {
      throw new IOException(name + " is damaged");
    } else if (indexes.getCount() > 0 && indexes.getMin() > before + 1) {
      throw new IOException("the entries before " + name + " are missing");
    }
    return indexes.getMax();
  }

  private List<LogSegmentPath> segments() throws IOException {
    return list(current).stream()
        .map(LogSegmentPath::matchLogSegment)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparing(LogSegmentPath::getStartEnd))
        .toList();
  }

  private Optional<Path> lastSnapshot() throws IOException {
    return list(snapshots).stream()
        .filter(file -> indexOf(file) >= 0)
        .max(Comparator.comparingLong(RaftFolder::indexOf));
  }

  private static long indexOf(Path snapshot) {
    Matcher name = SNAPSHOT.matcher(snapshot.getFileName().toString());
    return name.matches() ? Long.parseLong(name.group(1)) : -1;
  }

  /** Returns -1 if the file cannot be read. */
  private long term() {
    try (Reader in = Files.newBufferedReader(current.resolve(TERM_FILE))) {
      Properties meta = new Properties();
      meta.load(in);
      return meta.containsKey("votedFor") ? Long.parseLong(meta.getProperty("term")) : -1;
    } catch (IOException | IllegalArgumentException missingOrDamaged) {
      return -1;
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
