package io.ringsql.server.postgres;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.analyze.pgcatalog.PgObject.Attribute;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.type.postgres.PgColumnType;
import io.ringsql.server.postgres.value.ValueWriter;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The columns of a result, as a client is told of them. */
final class ResultFields {
  static final ResultFields NONE = new ResultFields(List.of());

  private record Field(String name, PgColumnType type) {}

  private final List<ResultColumn> columns;
  private final List<Field> fields;

  ResultFields(List<ResultColumn> columns) {
    this.columns = columns;
    this.fields = new ArrayList<>(columns.size());
    for (ResultColumn column : columns) {
      ResultColumn.Origin origin = column.origin();
      fields.add(
          new Field(
              column.label(),
              PgColumnType.of(column.type(), origin == null ? null : origin.size())));
    }
  }

  int size() {
    return fields.size();
  }

  /** Says whether a client that was told of these can read the other's rows. */
  boolean matches(ResultFields other) {
    return fields.equals(other.fields);
  }

  /** Writes RowDescription, or NoData if there are no columns. */
  void describe(Formats formats, Session session, MessageWriter out) {
    if (fields.isEmpty()) {
      out.write('n');
      return;
    }
    ByteBuf body = out.begin('T').writeShort(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      PgColumnType type = fields.get(i).type();
      MessageWriter.writeString(body, fields.get(i).name());
      Optional<Attribute> origin =
          Optional.ofNullable(columns.get(i).origin()).flatMap(session::attributeOf);
      body.writeInt(origin.map(Attribute::relation).orElse(0));
      body.writeShort(origin.map(Attribute::number).orElse(0));
      body.writeInt(type.type().oid()).writeShort(type.type().length()).writeInt(type.modifier());
      body.writeShort(formats.isBinary(i) ? 1 : 0);
    }
    out.end();
  }

  ValueWriter[] writers(Formats formats, ZoneId zone) {
    ValueWriter[] writers = new ValueWriter[fields.size()];
    for (int i = 0; i < writers.length; i++) {
      writers[i] = ValueWriter.of(fields.get(i).type().type(), formats.isBinary(i), zone);
    }
    return writers;
  }

  static RingSqlException changedError() {
    return SqlState.RESULT_TYPE_CHANGED.error(
        "The statement's columns have changed since it was prepared. Prepare it again");
  }
}
