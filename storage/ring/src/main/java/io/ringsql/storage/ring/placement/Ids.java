package io.ringsql.storage.ring.placement;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import java.util.UUID;

/** The ids of clusters, nodes and requests, as sixteen bytes. */
public final class Ids {
  private Ids() {}

  public static Encoder write(Encoder out, UUID id) {
    return out.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits());
  }

  public static UUID read(Decoder in) {
    return new UUID(in.readLong(), in.readLong());
  }
}
