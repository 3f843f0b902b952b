<#-- Expressions as PostgreSQL writes them. -->

/** Parses AND or OR and the start of the next term, in place of Calcite's rule for operators. */
void AndOr(List<Object> list, ExprContext exprContext, Span s) :
{
    final SqlOperator operator;
}
{
    (
        <AND> { operator = SqlStdOperatorTable.AND; }
    |
        <OR> { operator = SqlStdOperatorTable.OR; }
    )
    {
        checkNonQueryExpression(exprContext);
        Connective.append(list, operator, getPos());
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
}

/** Parses the "::type" of a cast. */
void InfixCast(List<Object> list, ExprContext exprContext, Span s) :
{
    SqlDataTypeSpec type;
}
{
    <INFIX_CAST> { checkNonQueryExpression(exprContext); }
    (
        <INTERVAL> { type = new SqlDataTypeSpec(intervalTypeName(), getPos()); }
    |
        type = DataType()
    )
    type = ArrayBrackets(type)
    {
        list.add(new SqlParserUtil.ToTreeListItem(SqlLibraryOperators.INFIX_CAST, s.pos()));
        list.add(type);
    }
}

SqlDataTypeSpec ArrayBrackets(SqlDataTypeSpec type) :
{
}
{
    (
        LOOKAHEAD(2) <LBRACKET> <RBRACKET> {
            type = new SqlDataTypeSpec(
                new SqlCollectionTypeNameSpec(type.getTypeNameSpec(), SqlTypeName.ARRAY, getPos()),
                getPos());
        }
    )*
    { return type; }
}

void AtTimeZone(List<Object> list, ExprContext exprContext, Span s) :
{
}
{
    <AT> <TIME> <ZONE> {
        checkNonQueryExpression(exprContext);
        list.add(new SqlParserUtil.ToTreeListItem(DatetimeSyntax.AT_TIME_ZONE, getPos()));
    }
    AddExpression2b(list, ExprContext.ACCEPT_SUB_QUERY)
}

/** Parses CURRENT_SCHEMA with the parentheses that PostgreSQL allows after it. */
SqlNode CurrentSchemaCall() :
{
}
{
    <CURRENT_SCHEMA> <LPAREN> <RPAREN> { return new SqlIdentifier("current_schema", getPos()); }
}

SqlNode IntervalOrName() :
{
    final SqlNode e;
}
{
    (
        LOOKAHEAD(<INTERVAL> [ <PLUS> | <MINUS> ]
            (
                <LPAREN> | <QUOTED_STRING>
            |   ( UnsignedNumericLiteral() | CompoundIdentifier() ) IntervalQualifierStart()
            ))
        e = IntervalLiteralOrExpression()
    |
        e = CompoundIdentifier()
    )
    { return e; }
}

/** Parses the type names that are keywords: BLOB, FLOAT(p), TIMESTAMPTZ, and a bare INTERVAL. */
SqlTypeNameSpec ExtraTypeName() :
{
    final int precision;
}
{
    LOOKAHEAD({ getToken(1).kind == INTERVAL && getToken(2).kind == RPAREN })
    <INTERVAL> { return intervalTypeName(); }
|
    <BLOB> { return new SqlUserDefinedTypeNameSpec("blob", getPos()); }
|
    <FLOAT> precision = PrecisionOpt() {
        return new SqlBasicTypeNameSpec(SqlTypeName.FLOAT, precision, getPos());
    }
|
    <TIMESTAMPTZ> precision = PrecisionOpt() {
        return new SqlBasicTypeNameSpec(SqlTypeName.TIMESTAMP_TZ, precision, getPos());
    }
}

JAVACODE SqlTypeNameSpec intervalTypeName() {
    return new SqlUserDefinedTypeNameSpec("interval", getPos());
}

/**
 * Parses INTERVAL '7' DAY and INTERVAL '7 days'. The keyword and its text are one token, because
 * Calcite's own rule comes first and would insist on a qualifier.
 */
SqlLiteral IntervalText() :
{
    final Span s;
    final String text;
    final SqlIntervalQualifier qualifier;
}
{
    <INTERVAL_TEXT> {
        s = span();
        text = SqlParserUtil.parseString(token.image.substring(token.image.indexOf('\'')));
    }
    [
        LOOKAHEAD(1)
        qualifier = IntervalQualifier() {
            return SqlParserUtil.parseIntervalLiteral(s.end(qualifier), 1, text, qualifier);
        }
    ]
    { return SqlLiteral.createUnknown("INTERVAL", text, s.end(this)); }
}

/** Parses the timestamp literals that Calcite lacks. */
SqlLiteral TimestampText() :
{
    final Span s;
    final String tag;
    final String text;
}
{
    (
        <TIMESTAMPTZ> { s = span(); tag = "TIMESTAMPTZ"; }
    |
        <TIMESTAMP> { s = span(); tag = "TIMESTAMP"; } <WITHOUT> <TIME> <ZONE>
    )
    text = SimpleStringLiteral() { return SqlLiteral.createUnknown(tag, text, s.end(this)); }
}
