package io.ringsql.server.postgres.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.parse.shape.CopySyntax;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.plan.guard.Rejection;
import io.ringsql.adapter.plan.guard.SqlNames;
import io.ringsql.adapter.plan.physical.ResultColumn;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.server.postgres.value.ValueWriter;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one COPY TO STDOUT, which its caller gets by running the query. */
public final class CopyOut {
  private final CopyOptions options;
  private final List<String> names;
  private final ValueWriter[] writers;
  private final boolean[] forceQuote;
  private final LineWriter lines;

  public CopyOut(CopySyntax copy, List<ResultColumn> columns, ZoneId zone) {
    this.options = CopyOptions.of(copy);
    this.names = columns.stream().map(ResultColumn::label).toList();
    this.writers =
        columns.stream()
            .map(column -> ValueWriter.of(PgType.of(column.type()), isBinary(), zone))
            .toArray(ValueWriter[]::new);
    this.forceQuote = options.forced("force_quote", names);
    this.lines = new LineWriter(options);
  }

  /** Adds to the guard's rejection of a whole table how COPY takes the hint. */
  public static RingSqlException withAdvice(CopySyntax copy, RingSqlException failure) {
    TableName table = copy.table();
    if (table == null || failure.state() != SqlState.FULL_SCAN_REJECTED) {
      return failure;
    }
    String columns =
        copy.columns().isEmpty()
            ? "*"
            : copy.columns().stream().map(SqlNames::of).collect(joining(", "));
    String advice =
        " To copy the whole table anyway, write COPY (SELECT /*+ FULL_SCAN */ %s FROM %s) TO STDOUT."
            .formatted(columns, table.text());
    return failure
        .state()
        .error(failure, "%s", failure.getMessage().replace(Rejection.HINT_ADVICE, advice));
  }

  public boolean isBinary() {
    return options.form() == CopyOptions.Form.BINARY;
  }

  /** Writes what comes before the rows, and says whether anything does. */
  public boolean writeHeader(ByteBuf out) {
    if (isBinary()) {
      // There are no flags, and there is no extension.
      out.writeBytes(CopyOptions.SIGNATURE.getBytes(ISO_8859_1)).writeInt(0).writeInt(0);
    } else if (options.header() != CopyOptions.Header.NONE) {
      ValueWriter[] text = new ValueWriter[names.size()];
      Arrays.fill(text, ValueWriter.of(PgType.TEXT, false, ZoneOffset.UTC));
      lines.write(names.toArray(), text, new boolean[text.length], out);
    }
    return isBinary() || options.header() != CopyOptions.Header.NONE;
  }

  public void writeRow(@Nullable Object[] row, ByteBuf out) {
    if (!isBinary()) {
      lines.write(row, writers, forceQuote, out);
      return;
    }
    out.writeShort(writers.length);
    for (int i = 0; i < writers.length; i++) {
      writers[i].writeField(row[i], out);
    }
  }

  /** Writes what comes after the rows, and says whether anything does. */
  public boolean writeTrailer(ByteBuf out) {
    if (isBinary()) {
      out.writeShort(-1);
    }
    return isBinary();
  }
}
