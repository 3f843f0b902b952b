package io.ringsql.storage.node.handoff;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.protocol.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hints on disk, as a queue of files for each member, within a bound on their total size. Each
 * file is named by its member's id and a number. Only {@link #counts} is thread-safe.
 */
final class HintFolder {
  private static final Logger LOG = LoggerFactory.getLogger(HintFolder.class);
  private static final Pattern NAME =
      Pattern.compile("(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})\\.(\\d{1,18})");

  private final Path folder;
  private final long maxBytes;
  private final Map<UUID, Deque<HintFile>> queues = new TreeMap<>();
  private final AtomicLong pending = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final AtomicLong dropped = new AtomicLong();
  private long lastNumber;

  /** Whether a loss has been logged since the folder was last emptied. */
  private boolean warned;

  HintFolder(Path folder, long maxBytes) {
    this.folder = folder;
    this.maxBytes = maxBytes;
    try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
      for (Path path : files.sorted().toList()) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        if (name.matches()) {
          HintFile file = HintFile.recover(path);
          queue(UUID.fromString(name.group(1))).add(file);
          lastNumber = Math.max(lastNumber, Long.parseLong(name.group(2)));
          pending.addAndGet(file.count());
          bytes.addAndGet(file.bytes());
        }
      }
    } catch (IOException e) {
      throw SqlState.IO_ERROR.error(e, "Cannot read the hints in %s: %s", folder, e);
    }
  }

  HintCounts counts() {
    return new HintCounts(pending.get(), bytes.get(), dropped.get());
  }

  /** Returns the members for which there have been hints. */
  List<UUID> targets() {
    return List.copyOf(queues.keySet());
  }

  /** Stores as many of these writes as there is room for. */
  void add(UUID target, List<Request.ReplicaWrite> writes) {
    Deque<HintFile> queue = queue(target);
    HintFile file = queue.peekLast();
    List<byte[]> hints = new ArrayList<>();
    long unwritten = 0;
    for (Request.ReplicaWrite write : writes) {
      byte[] hint = HintFile.encode(write);
      // There must be room for the header of the file that is open, and of one that may follow.
      if (bytes.get() + unwritten + hint.length + 2 * HintFile.HEADER_BYTES > maxBytes) {
        drop(1, "their space of " + maxBytes + " bytes is used up");
        continue;
      }
      if (file == null || !file.hasRoomFor(unwritten, hint.length)) {
        appendToLast(queue, hints);
        hints.clear();
        unwritten = 0;
        file = HintFile.empty(folder.resolve(target + "." + ++lastNumber));
        queue.add(file);
      }
      hints.add(hint);
      unwritten += hint.length;
    }
    appendToLast(queue, hints);
  }

  /** Counts writes that could not be kept. */
  void drop(long count, String reason) {
    dropped.addAndGet(count);
    if (!warned) {
      warned = true;
      LOG.warn("Hints are being dropped, since {}. Repair will bring replicas up to date", reason);
    }
  }

  /** Takes a member's first file out of its queue, to be put back or deleted. */
  @Nullable HintFile take(UUID target) {
    return queue(target).poll();
  }

  /** Puts a file at the back, so that one that keeps failing holds up no other. */
  void putBack(UUID target, HintFile file) {
    queue(target).add(file);
  }

  void delete(HintFile file) {
    try {
      file.delete();
    } catch (IOException e) {
      LOG.warn("Could not delete a file of hints. It will be delivered again after a restart", e);
    }
    pending.addAndGet(-file.count());
    if (bytes.addAndGet(-file.bytes()) == 0 && file.count() > 0) {
      warned = false;
    }
  }

  /** Deletes all that is queued for a member. */
  void forget(UUID target) {
    queue(target).forEach(this::delete);
    queues.remove(target);
  }

  private void appendToLast(Deque<HintFile> queue, List<byte[]> hints) {
    if (hints.isEmpty()) {
      return;
    }
    HintFile file = queue.getLast();
    long before = file.bytes();
    try {
      file.append(hints);
      bytes.addAndGet(file.bytes() - before);
      pending.addAndGet(hints.size());
    } catch (IOException e) {
      drop(hints.size(), "they cannot be written: " + e);
      if (file.count() == 0) {
        delete(queue.removeLast());
      }
    }
  }

  private Deque<HintFile> queue(UUID target) {
    return queues.computeIfAbsent(target, id -> new ArrayDeque<>());
  }
}
