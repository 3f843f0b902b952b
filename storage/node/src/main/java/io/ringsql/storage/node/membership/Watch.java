package io.ringsql.storage.node.membership;

import io.ringsql.storage.node.host.Host;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.transport.Transport;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps in touch with the other members, to learn of changes and to notice who is down. */
public final class Watch {
  /** How often to {@link #tick}. Each tick calls every member, also one that is down. */
  public static final Duration INTERVAL = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
  private static final Duration GLANCE = Duration.ofSeconds(1);
  private static final long TICKS_UNTIL_DOWN = 15;

  private final Address self;
  private final MetadataView view;
  private final Transport transport;
  private final Host host;
  private final Map<Address, Long> ticksAway = new HashMap<>();

  public Watch(Address self, MetadataView view, Transport transport, Host host) {
    this.self = self;
    this.view = view;
    this.transport = transport;
    this.host = host;
  }

  /** Completes once this node knows what the members that answer promptly know. */
  public CompletableFuture<Metadata> catchUp() {
    return view.refresh(host.deadline(GLANCE));
  }

  /** Ticks run one at a time. */
  public void tick() {
    var unused = catchUp();
    List<Address> members = view.current().membership().addresses();
    ticksAway.keySet().retainAll(members);
    members.forEach(this::watch);
  }

  /** Logs one line when a member has been away for a while, and one when it is back. */
  private void watch(Address member) {
    if (!transport.isUp(member)) {
      if (ticksAway.merge(member, 1L, Long::sum) == TICKS_UNTIL_DOWN) {
        LOG.warn("{} cannot reach {}", self, member);
      }
    } else if (Objects.requireNonNullElse(ticksAway.remove(member), 0L) >= TICKS_UNTIL_DOWN) {
      LOG.warn("{} reaches {} again", self, member);
    }
  }
}
