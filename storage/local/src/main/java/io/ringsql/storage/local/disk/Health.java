package io.ringsql.storage.local.disk;

import io.ringsql.storage.error.RingSqlException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong with a store. It tells the worst, and logs each change of that. */
final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);

  /** From the worst down. */
  enum Trouble {
    BAD_BLOCK,
    FAILED_WRITE,
    LOW_SPACE
  }

  private final Path folder;
  private final Map<Trouble, RingSqlException> troubles = new EnumMap<>(Trouble.class);
  private volatile @Nullable RingSqlException fault;

  Health(Path folder) {
    this.folder = folder;
  }

  Optional<RingSqlException> fault() {
    return Optional.ofNullable(fault);
  }

  synchronized @Nullable RingSqlException get(Trouble trouble) {
    return troubles.get(trouble);
  }

  synchronized void set(Trouble trouble, RingSqlException cause) {
    troubles.put(trouble, cause);
    publish();
  }

  synchronized void clear(Trouble trouble) {
    if (troubles.remove(trouble) != null) {
      publish();
    }
  }

  private void publish() {
    RingSqlException before = fault;
    RingSqlException worst = troubles.values().stream().findFirst().orElse(null);
    fault = worst;
    if (worst == null) {
      LOG.warn("The store in {} takes writes again", folder);
    } else if (before == null || before.state() != worst.state()) {
      LOG.error("{}: {}", worst.state().code(), worst.getMessage());
    }
  }
}
