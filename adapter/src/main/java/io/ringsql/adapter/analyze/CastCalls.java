package io.ringsql.adapter.analyze;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.session.settings.NearMisses;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.IntervalFields;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.adapter.type.value.Datetimes;
import io.ringsql.adapter.type.value.Interval;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlMapTypeNameSpec;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlRowTypeNameSpec;
import org.apache.calcite.sql.SqlTimestampLiteral;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.TimestampString;

/** Turns CAST, {@code ::} and typed literals into a conversion, then a fit to any stated size. */
final class CastCalls {
  private static final int REAL_MANTISSA_BITS = 24;
  private static final int DOUBLE_MANTISSA_BITS = 53;
  private static final Map<String, ScalarType> SYNONYMS =
      Map.of("FLOAT", ScalarType.DOUBLE, "STRING", ScalarType.TEXT, "BPCHAR", ScalarType.TEXT);

  /** The names to suggest in place of an unknown one. */
  private static final List<String> TYPE_NAMES =
      Stream.concat(
              Stream.of(ScalarType.values()).map(ScalarType::cqlName),
              Stream.of(
                  "integer", "interval", "json", "jsonb", "numeric", "timestamptz", "varchar"))
          .toList();

  private final RingTypeFactory types;

  CastCalls(RingTypeFactory types) {
    this.types = types;
  }

  RingTypeFactory types() {
    return types;
  }

  /** Reads a literal such as {@code DATE '2024-02-03'} just as a cast reads its text. */
  SqlNode typedLiteral(SqlUnknownLiteral literal) {
    String text = literal.getValue();
    String name =
        literal.tag.replaceFirst("^TIMESTAMP WITH .*", "TIMESTAMPTZ").replaceFirst(" WITH.*", "");
    RelDataType type = named(name, literal);
    // PostgreSQL would silently drop the zone of TIMESTAMP '... +02'. Standard SQL keeps it.
    if (Domain.of(type) == Domain.TIMESTAMP
        && Errors.at(literal, () -> Datetimes.timestampLiteral(text)) instanceof Instant) {
      type = types.typeFor(Domain.TIMESTAMPTZ, true);
    }
    return castOfText(text, type, literal);
  }

  /** Reads {@code INTERVAL '7' DAY}, and restates it as {@code '7 days'}, which plans show. */
  SqlNode intervalLiteral(SqlIntervalLiteral literal) {
    SqlIntervalLiteral.IntervalValue written =
        literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
    SqlIntervalQualifier qualifier = written.getIntervalQualifier();
    Interval interval =
        Errors.at(
            literal, () -> IntervalFields.of(qualifier).toInterval(written.getIntervalLiteral()));
    return castOfText(
        (written.getSign() < 0 ? interval.negated() : interval).toString(),
        types.createSqlIntervalType(qualifier),
        literal);
  }

  /** Reads the JDBC escape {@code {ts '...'}}. */
  SqlNode timestampLiteral(SqlTimestampLiteral literal) {
    return castOfText(
        literal.getValueAs(TimestampString.class).toString(),
        types.typeFor(Domain.TIMESTAMP, true),
        literal);
  }

  static SqlNode castOfText(String text, RelDataType type, SqlNode where) {
    SqlParserPos position = where.getParserPosition();
    return new Construct(
            "CAST AS " + type,
            RingTypeFactory.nameOf(type).toLowerCase(Locale.ROOT),
            (builder, operands) -> builder.cast(operands.get(0), type, false))
        .createCall(position, SqlLiteral.createCharString(text, position));
  }

  SqlNode cast(SqlCall call, UnaryOperator<SqlNode> normalizer) {
    if (call.operandCount() > 2) {
      throw Errors.at(
          call,
          SqlState.UNSUPPORTED.error(
              "CAST with FORMAT is not supported; use TO_CHAR, TO_DATE or TO_TIMESTAMP"));
    }
    SqlNode operand = normalizer.apply(call.operand(0));
    if (call.operand(1) instanceof SqlIntervalQualifier qualifier) {
      return toInterval(call, operand, qualifier);
    }
    SqlTypeNameSpec spec = call.<SqlDataTypeSpec>operand(1).getTypeNameSpec();
    RelDataType type = resolve(spec, call.operand(1));
    boolean safe = call.getKind() == SqlKind.SAFE_CAST;
    List<Integer> size = size(spec, type, call);
    return new Construct(
            (safe ? "TRY_CAST AS " : "CAST AS ") + type + size,
            Labels.OF_OPERAND + (types.isPostgres() ? typeLabel(spec, type) : ""),
            (builder, operands) ->
                fit(builder, convert(builder, operands.get(0), type, safe), size, safe))
        .createCall(call.getParserPosition(), operand);
  }

  /** PostgreSQL names the cast of a constant after its type, or that of its elements. */
  private static String typeLabel(SqlTypeNameSpec spec, RelDataType type) {
    if (spec instanceof SqlCollectionTypeNameSpec array) {
      return typeLabel(array.getElementTypeName(), requireNonNull(type.getComponentType()));
    }
    return spec.getTypeName().toString().equalsIgnoreCase("varchar")
        ? "varchar"
        : PgType.of(RingTypeFactory.valueType(type)).typeName();
  }

  private static RexNode convert(
      RingRexBuilder builder, RexNode value, RelDataType type, boolean safe) {
    Domain target = Domain.of(type);
    if (Domain.of(value.getType()) == Domain.TIMEUUID && target.hasDate()) {
      // Only CQL has this cast, and its TIMESTAMP is an instant.
      return builder.apply(target == Domain.DATE ? "TODATE" : "TOTIMESTAMP", value);
    } else if (Domain.of(value.getType()) == Domain.NULL && CatalogType.namedBy(type) != null) {
      // A parameter is the text to look up.
      RelDataType text = builder.types().typeFor(Domain.TEXT, true);
      return builder.cast(builder.cast(value, text, false), type, safe);
    }
    return builder.cast(CqlTerms.converted(builder, value, type), type, safe);
  }

  /** Builds {@code CAST(x AS INTERVAL DAY)} or {@code INTERVAL x DAY}. */
  SqlNode toInterval(SqlCall call, SqlNode operand, SqlIntervalQualifier qualifier) {
    RelDataType type = types.createSqlIntervalType(qualifier);
    boolean safe = call.getKind() == SqlKind.SAFE_CAST;
    return new Construct(
            (safe ? "TRY_CAST AS " : "CAST AS ") + type,
            "interval",
            (builder, operands) -> builder.cast(operands.get(0), type, safe))
        .createCall(call.getParserPosition(), operand);
  }

  private static RexNode fit(
      RingRexBuilder builder, RexNode value, List<Integer> size, boolean safe) {
    if (size.isEmpty()) {
      return value;
    }
    RexNode length = builder.makeExactLiteral(BigDecimal.valueOf(size.get(0)));
    return switch (Domain.of(value.getType())) {
      case DECIMAL ->
          builder.apply(
              safe ? "TRY_FIT_DECIMAL" : "FIT_DECIMAL",
              value,
              length,
              builder.makeExactLiteral(BigDecimal.valueOf(size.get(1))));
      case TIME, TIMESTAMP, TIMESTAMPTZ -> builder.apply("FIT_TIME", value, length);
      default ->
          builder.apply("SUBSTRING", value, builder.makeExactLiteral(BigDecimal.ONE), length);
    };
  }

  /** Returns the length or precision that a type name states, and for a decimal also the scale. */
  private List<Integer> size(SqlTypeNameSpec spec, RelDataType type, SqlCall call) {
    if (types.isPostgres()
        && spec instanceof SqlBasicTypeNameSpec bare
        && bare.getPrecision() < 0
        && bare.getTypeName().getSimple().equals("CHAR")) {
      return List.of(1);
    }
    if (!(spec instanceof SqlBasicTypeNameSpec basic)
        || basic.getPrecision() < 0
        || SqlTypeUtil.isApproximateNumeric(type)) {
      return List.of();
    }
    Domain domain = Domain.of(type);
    if (basic.getPrecision() == 0 && domain != Domain.TIME && !domain.hasDate()) {
      throw Errors.at(
          call, SqlState.INVALID_ARGUMENT.error("A length or precision must be at least 1"));
    }
    int scale = basic.getScale() == RelDataType.SCALE_NOT_SPECIFIED ? 0 : basic.getScale();
    return domain == Domain.DECIMAL
        ? List.of(basic.getPrecision(), scale)
        : List.of(basic.getPrecision());
  }

  private RelDataType resolve(SqlTypeNameSpec spec, SqlNode where) {
    String name = String.join(".", spec.getTypeName().names).toUpperCase(Locale.ROOT);
    RelDataType type;
    if (spec instanceof SqlCollectionTypeNameSpec collection) {
      RelDataType element = resolve(collection.getElementTypeName(), where);
      type =
          name.equals("ARRAY")
              ? types.createArrayType(element, -1)
              : types.createMultisetType(element, -1);
    } else if (spec instanceof SqlMapTypeNameSpec map) {
      type =
          types.createMapType(
              resolve(map.getKeyType().getTypeNameSpec(), where),
              resolve(map.getValType().getTypeNameSpec(), where));
    } else if (spec instanceof SqlRowTypeNameSpec row) {
      type =
          types.createStructType(
              row.getFieldTypes().stream()
                  .map(field -> resolve(field.getTypeNameSpec(), where))
                  .toList(),
              SqlIdentifier.simpleNames(row.getFieldNames()));
    } else if (spec instanceof SqlBasicTypeNameSpec basic
        && name.equals("FLOAT")
        && basic.getPrecision() >= 0) {
      type = floatOf(basic.getPrecision(), where);
    } else if (spec instanceof SqlBasicTypeNameSpec && SqlTypeName.get(name) != null) {
      type = types.createSqlType(SqlTypeName.valueOf(name));
    } else {
      type = named(name, where);
    }
    if (Domain.of(type) == Domain.OTHER) {
      throw Errors.at(where, SqlState.UNSUPPORTED.error("The type %s is not supported", name));
    }
    return types.createTypeWithNullability(type, true);
  }

  private RelDataType floatOf(int mantissaBits, SqlNode where) {
    if (mantissaBits < 1 || mantissaBits > DOUBLE_MANTISSA_BITS) {
      throw Errors.at(
          where,
          SqlState.INVALID_ARGUMENT.error(
              "The precision of FLOAT must be from 1 to %d bits", DOUBLE_MANTISSA_BITS));
    }
    return types.typeFor(mantissaBits <= REAL_MANTISSA_BITS ? Domain.FLOAT : Domain.DOUBLE, true);
  }

  private RelDataType named(String name, SqlNode where) {
    if (name.equals("INTERVAL")) {
      return types.typeFor(Domain.INTERVAL, true);
    } else if (name.equals("TIMESTAMP") || name.equals("DATETIME")) {
      return types.typeFor(Domain.TIMESTAMP, true);
    } else if (name.equals("JSON") || name.equals("JSONB")) {
      return types.typeFor(Domain.valueOf(name), true);
    } else if (name.equals("DURATION")) {
      return types.columnType(ForeignType.DURATION, true);
    }
    CatalogType ofCatalog = types.isPostgres() ? CatalogType.named(name) : null;
    if (ofCatalog != null) {
      return types.columnType(ofCatalog.dataType(), true);
    }
    ScalarType type =
        SYNONYMS.getOrDefault(
            name, ScalarType.namedInSql(name.toLowerCase(Locale.ROOT)).orElse(null));
    if (type == null) {
      throw Errors.at(
          where,
          SqlState.INVALID_STATEMENT.error(
              "There is no type %s%s",
              name.toLowerCase(Locale.ROOT),
              NearMisses.suggestion(name.toLowerCase(Locale.ROOT), TYPE_NAMES)));
    }
    return types.columnType(type, true);
  }
}
