package io.ringsql.storage.node.membership;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Ids;
import java.util.Optional;
import java.util.UUID;

/**
 * What a data folder remembers of its node. It is first saved just before a join completes, so the
 * metadata lacks the node if that outcome was never learned.
 *
 * @param metadata the newest that the node has seen
 */
public record Identity(UUID id, Address address, Metadata metadata) {
  private static final String NAME = "node";
  private static final int FORMAT = 1;

  public static Optional<Identity> load(LocalData data) {
    return data.metadata(NAME).filter(bytes -> bytes.length > 0).map(Identity::decode);
  }

  static void erase(LocalData data) {
    data.putMetadata(NAME, new byte[0]);
  }

  /** Returns this identity once it is synced. */
  public Identity save(LocalData data) {
    Encoder out = Ids.write(new Encoder().writeByte(FORMAT), id);
    address.write(out);
    data.putMetadata(NAME, out.writeBytes(metadata.encode()).toArray());
    return this;
  }

  public boolean isMember() {
    return metadata.membership().members().stream().anyMatch(member -> member.id().equals(id));
  }

  Identity with(Metadata newer) {
    return new Identity(id, address, newer);
  }

  private static Identity decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    int format = in.readByte();
    if (format != FORMAT) {
      throw SqlState.UNSUPPORTED.error(
          "The node's identity has format %d, but this version of RingSQL reads format %d",
          format, FORMAT);
    }
    return new Identity(Ids.read(in), Address.read(in), Metadata.decode(in.readBytes()));
  }
}
