package io.ringsql.storage.node.consensus;

import java.io.ByteArrayInputStream;
import java.io.IOException;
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
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServerConfigKeys.Log.CorruptionPolicy;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;

/**
 * Ratis's files, as a voter checks them before it starts. The check changes nothing.
 *
 * <p>Ratis cannot tell a damaged log from one whose last entry was torn by a power cut: it either
 * refuses both, or cuts both short. It also takes missing files for a new voter's. Here the files
 * are compared with a checkpoint, after which Ratis can safely be told to cut off a torn end.
 */
final class RaftFolder {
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

  /** Fails unless the files hold all that the checkpoint says was committed. */
  void check(RaftCheckpoint.State committed) throws IOException {
    long last = lastSnapshot();
    for (LogSegmentPath segment : segments()) {
      last = readOn(segment, last);
    }
    if (last < committed.index()) {
      throw new IOException(
          "the log ends at entry " + last + ", but entry " + committed.index() + " was committed");
    }
    if (term() < committed.term()) {
      throw new IOException("raft-meta has lost term " + committed.term());
    }
    long end = last;
    Predicate<LogEntryProto> intact =
        entry ->
            entry.getIndex() > committed.groupIndex()
                ? entry.getIndex() <= end
                : checksum(entry) == committed.groupChecksum();
    if (committed.groupIndex() >= 0 && group().filter(intact).isEmpty()) {
      throw new IOException("raft-meta.conf has lost the list of voters");
    }
  }

  /** Returns the entry that last changed the voters, if Ratis has stored one that can be read. */
  Optional<LogEntryProto> group() {
    try {
      return Optional.of(
              LogEntryProto.parseFrom(Files.readAllBytes(current.resolve("raft-meta.conf"))))
          .filter(LogEntryProto::hasConfigurationEntry);
    } catch (IOException missingOrDamaged) {
      return Optional.empty();
    }
  }

  static int checksum(LogEntryProto entry) {
    CRC32C sum = new CRC32C();
    sum.update(entry.toByteArray());
    return (int) sum.getValue();
  }

  /** Returns the last index up to which there is no gap, given that before this segment. */
  private static long readOn(LogSegmentPath segment, long before) throws IOException {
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
    return Math.max(before, indexes.getMax());
  }

  private List<LogSegmentPath> segments() throws IOException {
    return list(current).stream()
        .map(LogSegmentPath::matchLogSegment)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparing(LogSegmentPath::getStartEnd))
        .toList();
  }

  private long lastSnapshot() throws IOException {
    return list(snapshots).stream()
        .map(file -> SNAPSHOT.matcher(file.getFileName().toString()))
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseLong(name.group(1)))
        .max()
        .orElse(-1);
  }

  private long term() throws IOException {
    Path file = current.resolve("raft-meta");
    Properties meta = new Properties();
    if (Files.exists(file)) {
      meta.load(new ByteArrayInputStream(Files.readAllBytes(file)));
    }
    return Long.parseLong(meta.getProperty("term", "0"));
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
