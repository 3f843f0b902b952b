package io.ringsql.storage.node.consensus;

import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Ids;
import io.ringsql.storage.ring.placement.Member;
import java.util.UUID;

/**
 * An entry of the Raft log. Its bytes stay on disk, so no code here ever changes its meaning.
 *
 * @param id makes a command take effect once, however often it is proposed
 */
public record Proposal(UUID id, Command command) {
  private static final int FORMAT = 1;

  private static final int FOUND = 0;
  private static final int CHANGE_SCHEMA = 1;
  private static final int BEGIN_JOIN = 2;
  private static final int COMPLETE_JOIN = 3;
  private static final int CANCEL_JOIN = 4;

  public static Proposal of(Command command) {
    return new Proposal(UUID.randomUUID(), command);
  }

  byte[] encode() {
    Encoder out = Ids.write(new Encoder().writeByte(FORMAT), id);
    if (command instanceof Command.Found found) {
      out.writeByte(FOUND).writeBytes(found.first().encode());
    } else if (command instanceof Command.ChangeSchema change) {
      out.writeByte(CHANGE_SCHEMA).writeBytes(SchemaCodec.encode(change.change()));
    } else if (command instanceof Command.BeginJoin begin) {
      Ids.write(out.writeByte(BEGIN_JOIN), begin.node());
    } else if (command instanceof Command.CompleteJoin complete) {
      complete.member().write(out.writeByte(COMPLETE_JOIN));
    } else {
      Ids.write(out.writeByte(CANCEL_JOIN), ((Command.CancelJoin) command).node());
    }
    return out.toArray();
  }

  static Proposal decode(byte[] bytes) {
    Decoder in = new Decoder(bytes);
    int format = in.readByte();
    if (format != FORMAT) {
      throw SqlState.UNSUPPORTED.error(
          "A change to the ring has format %d, but this version of RingSQL reads format %d",
          format, FORMAT);
    }
    UUID id = Ids.read(in);
    Command command =
        switch (in.readByte()) {
          case FOUND -> new Command.Found(Metadata.decode(in.readBytes()));
          case CHANGE_SCHEMA -> new Command.ChangeSchema(SchemaCodec.decodeChange(in.readBytes()));
          case BEGIN_JOIN -> new Command.BeginJoin(Ids.read(in));
          case COMPLETE_JOIN -> new Command.CompleteJoin(Member.read(in));
          case CANCEL_JOIN -> new Command.CancelJoin(Ids.read(in));
          default -> throw in.corrupt("unknown kind of command");
        };
    in.expectEnd();
    return new Proposal(id, command);
  }
}
